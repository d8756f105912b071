import java.util.Arrays;
import java.util.Random;

/** Loops that combine an array's elements or change their signs, at every length, with the extreme values. */
public class Reductions {
    private static final int ROUNDS = 600;
    private static final int SIZE = 100;
    private static final double[] ODD_DOUBLES = {0.0, -0.0, Double.NEGATIVE_INFINITY, -Double.MIN_VALUE, 1.5, -7};

    static int dot(int[] a, int[] b, int from, int to) {
        int sum = from;
        for (int i = from; i < to; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    static long longSum(int[] values, int count) {
        long sum = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum;
    }

    static long eachKind(int[] values, long[] longs, int count) {
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            least = Math.min(Math.abs(values[i] >> 1), least);
        }
        int most = Integer.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            most = Math.max(most, values[i] | Integer.MIN_VALUE);
        }
        int common = -1;
        for (int i = 0; i < count; i++) {
            common &= values[i] | 0xF0F0F0;
        }
        long any = 0;
        for (int i = 0; i < count; i++) {
            any |= longs[i] << 40;
        }
        long parity = 1;
        for (int i = 0; i < count; i++) {
            parity ^= -longs[i];
        }
        return Arrays.hashCode(new long[] {least, most, common, any, parity});
    }

    static int storingToo(int[] out, int[] in, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            out[i] = in[i] + 3;
            sum += in[i];
        }
        return sum;
    }

    /** These only look like reductions. */
    static long inOrder(int[] out, int[] in, int count) {
        int running = 0;
        for (int i = 0; i < count; i++) {
            running += in[i];
            out[i] = running;
        }
        int mixed = 1;
        for (int i = 0; i < count; i++) {
            mixed += mixed ^ in[i];
        }
        int before = 0;
        int sum = 0;
        for (int i = 0; i < count; i++) {
            before = sum;
            sum += in[i];
        }
        long unsigned = 0;
        for (int i = 0; i < count; i++) {
            unsigned += in[i] & 0xFFFFFFFFL;
        }
        return Arrays.hashCode(new long[] {running, mixed, before, sum, unsigned});
    }

    static int signs(double[] doubles, float[] floats, int count) {
        double[] wide = new double[SIZE];
        for (int i = 0; i < count; i++) {
            wide[i] = -Math.abs(doubles[i]);
        }
        float[] narrow = new float[SIZE];
        for (int i = 0; i < count; i++) {
            narrow[i] = Math.abs(floats[i]) * -floats[i];
        }
        return Arrays.hashCode(wide) + Arrays.hashCode(narrow);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int[] ints = random.ints(SIZE).toArray();
        int[] out = new int[SIZE];
        long[] longs = random.longs(SIZE).toArray();
        double[] doubles = new double[SIZE];
        float[] floats = new float[SIZE];
        long hash = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int count = SIZE - round % (SIZE + 1);
            int place = random.nextInt(SIZE);
            ints[place] = round % 3 == 0 ? Integer.MIN_VALUE : round % 3 == 1 ? Integer.MAX_VALUE : random.nextInt();
            doubles[place] = ODD_DOUBLES[round % ODD_DOUBLES.length];
            floats[place] = (float) doubles[place];
            hash = 31 * hash + dot(ints, out, round % 7, count) + longSum(ints, count) + eachKind(ints, longs, count);
            hash = 31 * hash + storingToo(out, round % 4 == 0 ? out : ints, count) + inOrder(out, ints, count);
            hash = 31 * hash + signs(doubles, floats, count);
            if (round % 100 == 99) {
                System.out.println(hash);
            }
        }
        Report.failure("beyond the end", () -> dot(ints, new int[SIZE - 1], 0, SIZE));
    }
}
