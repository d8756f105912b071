import java.util.Arrays;
import java.util.Random;

/** Loops in which the order of the iterations could show: they go down, overlap, fail halfway, or keep totals. */
public class LaneOrder {
    private static final int ROUNDS = 160;
    private static final int SIZE = 700;

    static void down(int[] out, byte[] in, int from, int to) {
        for (int i = from; i >= to; i--) {
            out[i] = in[i] + 3 * i;
        }
    }

    static void mirroredIndex(long[] out, int[] in, int count) {
        for (int i = 0; i != count; i++) {
            out[count - 1 - i] += in[count - 1 - i] ^ i;
        }
    }

    static void slide(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[i + 1] + 1;
        }
    }

    static void slideDown(short[] values, int count) {
        for (int i = count; i > 0; i--) {
            values[i] = (short) (values[i - 1] + 1);
        }
    }

    static void farBehind(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i + 64] = values[i] * 3 + 1;
        }
    }

    static void testLast(int[] out, int[] in, int count) {
        int i = 0;
        do {
            out[i] += in[i];
        } while (++i < count);
    }

    static void moveUp(int[] out, int to, int[] in, int from, int count) {
        for (int i = 0; i < count; i++) {
            out[to + i] = in[from + i] * 5 + 1;
        }
    }

    static void moveDown(byte[] out, int to, byte[] in, int from, int count) {
        for (int i = count - 1; i >= 0; i--) {
            out[to + i] = (byte) (in[from + i] + 1);
        }
    }

    static void storeThenLoad(int[] a, int[] b, int[] c, int count) {
        for (int i = 0; i < count; i++) {
            a[i] = i;
            c[i] = b[i + 2];
        }
    }

    static long narrowSums(byte[] bytes, short[] shorts, int count) {
        int signed = 0;
        long unsigned = 0;
        int products = count;
        for (int i = 0; i < count; i++) {
            signed -= bytes[i];
            unsigned += bytes[i] & 255;
            products = products + shorts[i] * bytes[i] + i;
        }
        return signed + 31 * unsigned + 961L * products;
    }

    static long conditionalTotals(int[] values, int bound, int count) {
        int above = 0;
        int greatest = bound;
        int product = 1;
        for (int i = 0; i < count; i++) {
            if (values[i] > bound) {
                above++;
            }
            product *= values[i] | 1;
        }
        for (int i = 0; i < count; i++) {
            int value = values[i];
            greatest = value > greatest ? value : greatest;
        }
        return above + 31L * greatest + 961L * product;
    }

    static long longExtremes(long[] values, int count) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            least = Math.min(least, values[i]);
            greatest = Math.max(values[i], greatest);
        }
        return least + 31 * greatest;
    }

    static long floatingExtremes(double[] doubles, float[] floats, int count) {
        double greatest = Double.NEGATIVE_INFINITY;
        float least = Float.POSITIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            greatest = Math.max(greatest, doubles[i]);
            least = Math.min(least, floats[i]);
        }
        return Double.doubleToLongBits(greatest) + 31L * Float.floatToIntBits(least);
    }

    static long sumsInOrder(int[] values, int count) {
        double up = 0.1;
        for (int i = 0; i < count; i++) {
            up += 1e9 / values[i];
        }
        float down = 0.1f;
        for (int i = count - 1; i >= 0; i--) {
            down -= values[i] / 7f;
        }
        return Double.doubleToLongBits(up) + Float.floatToIntBits(down);
    }

    /** Zeros of either sign, all numbers on one side of them, and at times a NaN. */
    private static long extremesOf(int round, Random random, int count) {
        double[] doubles = new double[SIZE];
        float[] floats = new float[SIZE];
        for (int i = 0; i < SIZE; i++) {
            doubles[i] = -random.nextInt(round % 3 == 0 ? 9 : 9999) * 0.5;
            floats[i] = (float) -doubles[i];
        }
        double[] odd = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3, -3};
        doubles[random.nextInt(SIZE)] = odd[round % odd.length];
        floats[random.nextInt(SIZE)] = (float) odd[round / odd.length % odd.length];
        return floatingExtremes(doubles, floats, count);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int[] ints = random.ints(SIZE).toArray();
        int[] out = new int[SIZE];
        long[] longs = random.longs(SIZE).toArray();
        short[] shorts = new short[SIZE];
        byte[] bytes = new byte[SIZE];
        random.nextBytes(bytes);
        long hash = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int count = round % 16 == 15 ? round % 7 : SIZE - 80 - round % 67;
            int from = round % 5 * 9;
            int to = round % 79;
            shorts[0] = (short) random.nextInt();
            down(out, bytes, count, round % 3);
            mirroredIndex(longs, out, count);
            slide(out, count);
            farBehind(out, count);
            testLast(out, ints, count);
            slideDown(shorts, count);
            moveUp(out, to, round % 4 == 0 ? ints : out, from, count);
            moveDown(bytes, to, bytes, from, count);
            hash = 31 * hash + Arrays.hashCode(out);
            int[] copy = out.clone();
            storeThenLoad(out, round % 2 == 0 ? out : ints, copy, count);
            hash = 31 * hash + Arrays.deepHashCode(new Object[] {out, copy, longs, shorts, bytes});
            hash = 31 * hash + narrowSums(bytes, shorts, count) + conditionalTotals(ints, ints[round], count);
            hash = 31 * hash + longExtremes(longs, count) + extremesOf(round, random, count) + sumsInOrder(ints, count);
            if (round % 20 == 19) {
                System.out.println(hash);
            }
        }
        Report.failure("below the start", () -> down(out, bytes, SIZE - 1, -1));
        Report.failure("beyond the end", () -> moveUp(out, 100, ints, 0, SIZE));
        System.out.println(Arrays.hashCode(out));
    }
}
