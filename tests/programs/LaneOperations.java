import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * Each operation that a vector has, on each type of lane, with every pair of the values at the edges. A method's loop
 * puts the results of its operations side by side, SIZE elements apart.
 */
public class LaneOperations {
    private static final int ROUNDS = 40;
    private static final int CHECKED_ROUNDS = 3;
    private static final long[] EDGE_INTEGERS = {
        0, 1, -1, 7, 16, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535, 0x1000001, Integer.MAX_VALUE,
        Integer.MIN_VALUE, 0xFFFFFFFFL, 0x20000020000001L, 0x0123456789ABCDEFL, Long.MAX_VALUE, Long.MIN_VALUE, -1000
    };
    private static final double[] EDGE_NUMBERS = {
        0.0, -0.0, 0.5, -0.5, 2.5, -1.5, 0.49999999999999994, 0.49999997f, -1e-30, 8388609, 0x1p52 + 1, 0x1p31, -0x1p31,
        0x1p31 - 0.5, -0x1p31 - 1, 0x1p63, -0x1p63, Float.MIN_VALUE, Double.MIN_VALUE, Float.MAX_VALUE,
        -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
    };
    private static final int EDGES = 24;
    private static final int FUSED = 70;
    private static final int SIZE = 640;

    private static final byte[][] BYTES = {new byte[SIZE], new byte[SIZE]};
    private static final short[][] SHORTS = {new short[SIZE], new short[SIZE]};
    private static final char[][] CHARS = {new char[SIZE], new char[SIZE]};
    private static final int[][] INTS = {new int[SIZE], new int[SIZE]};
    private static final long[][] LONGS = {new long[SIZE], new long[SIZE]};
    private static final float[][] FLOATS = {new float[SIZE], new float[SIZE]};
    private static final double[][] DOUBLES = {new double[SIZE], new double[SIZE]};

    static byte[] byteLanes(byte[] a, byte[] b, int k, int count) {
        byte[] out = new byte[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (byte) (a[i] + b[i] - k);
            out[i + SIZE] = (byte) (Math.min(a[i], b[i]) ^ Math.max(a[i], 5));
            out[i + 2 * SIZE] = (byte) Math.abs(a[i]);
            out[i + 3 * SIZE] = (byte) (a[i] > b[i] ? a[i] : ~b[i]);
            out[i + 4 * SIZE] = (byte) (-a[i] & b[i] | 65);
        }
        return out;
    }

    static byte[] byteShifts(byte[] a, byte[] b, int k, int count) {
        byte[] out = new byte[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (byte) (a[i] * b[i]);
            out[i + SIZE] = (byte) (a[i] >> 3);
            out[i + 2 * SIZE] = (byte) (a[i] >>> 27);
            out[i + 3 * SIZE] = (byte) ((a[i] & 255) >> 2 ^ b[i] << 9);
            out[i + 4 * SIZE] = (byte) ((a[i] & 255) + (b[i] & 255) >>> 1);
        }
        return out;
    }

    static short[] shortLanes(short[] a, short[] b, int k, int count) {
        short[] out = new short[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (short) (a[i] * b[i] - k);
            out[i + SIZE] = (short) (a[i] >> 1 ^ b[i] >> 17);
            out[i + 2 * SIZE] = (short) (a[i] << 3 ^ b[i] << 16);
            out[i + 3 * SIZE] = (short) (Math.abs(a[i]) + Math.min(a[i], b[i]));
            out[i + 4 * SIZE] = (short) (a[i] <= b[i] ? 7 : b[i]);
        }
        return out;
    }

    static short[] shortShifts(short[] a, short[] b, int k, int count) {
        short[] out = new short[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (short) (a[i] >> k);
            out[i + SIZE] = (short) (a[i] << b[i]);
            out[i + 2 * SIZE] = (short) (a[i] >>> 5);
            out[i + 3 * SIZE] = (short) (a[i] + 999 >> 1);
            out[i + 4 * SIZE] = (short) Short.reverseBytes(a[i]);
        }
        return out;
    }

    static char[] charLanes(char[] a, char[] b, int k, int count) {
        char[] out = new char[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (char) (a[i] >> 3);
            out[i + SIZE] = (char) (a[i] >>> k);
            out[i + 2 * SIZE] = (char) Math.max(a[i], b[i]);
            out[i + 3 * SIZE] = (char) (a[i] < b[i] ? a[i] : 0);
            out[i + 4 * SIZE] = (char) ((short) a[i] >> 2 ^ (byte) b[i]);
        }
        return out;
    }

    static int[] intShifts(int[] a, int[] b, int k, int count) {
        int[] out = new int[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] << b[i];
            out[i + SIZE] = a[i] >> b[i];
            out[i + 2 * SIZE] = a[i] >>> k;
            out[i + 3 * SIZE] = Integer.rotateLeft(a[i], 5);
            out[i + 4 * SIZE] = Integer.rotateRight(a[i], b[i]);
        }
        return out;
    }

    static int[] intBits(int[] a, int[] b, int k, int count) {
        int[] out = new int[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Integer.bitCount(a[i]);
            out[i + SIZE] = Integer.numberOfLeadingZeros(a[i]);
            out[i + 2 * SIZE] = Integer.numberOfTrailingZeros(b[i]);
            out[i + 3 * SIZE] = Integer.reverseBytes(a[i]);
            out[i + 4 * SIZE] = Math.abs(a[i]) * b[i];
        }
        return out;
    }

    static int[] intChoices(int[] a, int[] b, int k, int count) {
        int[] out = new int[4 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Integer.compare(a[i], b[i]);
            out[i + SIZE] = a[i] == b[i] ? k : a[i] >= 0 ? i : 3 * i;
            out[i + 2 * SIZE] = a[i] != b[i] ? a[i] / 8 : b[i];
            out[i + 3 * SIZE] = (char) a[i] + (byte) b[i];
        }
        return out;
    }

    static int[] intDivisions(int[] a, int[] b, int k, int count) {
        int[] out = new int[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] / 7;
            out[i + SIZE] = b[i] % 1000;
        }
        return out;
    }

    static long[] longShifts(long[] a, long[] b, int k, int count) {
        long[] out = new long[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] << b[i];
            out[i + SIZE] = a[i] >> b[i];
            out[i + 2 * SIZE] = a[i] >> 7 ^ b[i] >>> k;
            out[i + 3 * SIZE] = Long.rotateLeft(a[i], 5);
            out[i + 4 * SIZE] = Long.rotateRight(a[i], k);
        }
        return out;
    }

    static long[] longBits(long[] a, long[] b, int k, int count) {
        long[] out = new long[4 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Long.bitCount(a[i]);
            out[i + SIZE] = Long.numberOfLeadingZeros(a[i]);
            out[i + 2 * SIZE] = Long.numberOfTrailingZeros(b[i]);
            out[i + 3 * SIZE] = Long.reverseBytes(a[i]);
        }
        return out;
    }

    static long[] longChoices(long[] a, long[] b, int k, int count) {
        long[] out = new long[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.min(a[i], b[i]);
            out[i + SIZE] = Math.max(a[i], k);
            out[i + 2 * SIZE] = Math.abs(a[i]);
            out[i + 3 * SIZE] = Long.compare(a[i], b[i]);
            out[i + 4 * SIZE] = (int) a[i] < k ? i : b[i];
        }
        return out;
    }

    static long[] longProducts(long[] a, long[] b, int k, int count) {
        long[] out = new long[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] * b[i];
            out[i + SIZE] = a[i] * 31 + k;
        }
        return out;
    }

    static float[] floatLanes(float[] a, float[] b, int k, int count) {
        float[] out = new float[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.min(a[i], b[i]);
            out[i + SIZE] = Math.max(a[i], b[i]);
            out[i + 2 * SIZE] = Math.max(Math.min(a[i], 1), 0);
            out[i + 3 * SIZE] = Math.signum(a[i]);
            out[i + 4 * SIZE] = (float) Math.sqrt(a[i]) / -Math.abs(b[i]);
        }
        return out;
    }

    static float[] floatChoices(float[] a, float[] b, int k, int count) {
        float[] out = new float[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] < b[i] ? a[i] : b[i];
            out[i + SIZE] = !(a[i] >= b[i]) ? 1 : a[i] * 2;
            out[i + 2 * SIZE] = a[i] != b[i] ? b[i] : k;
        }
        return out;
    }

    static double[] doubleLanes(double[] a, double[] b, int k, int count) {
        double[] out = new double[5 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.min(a[i], b[i]);
            out[i + SIZE] = Math.max(a[i], b[i]);
            out[i + 2 * SIZE] = Math.max(Math.min(a[i], 1), 0);
            out[i + 3 * SIZE] = Math.signum(a[i]);
            out[i + 4 * SIZE] = Math.sqrt(a[i]) / -Math.abs(b[i]);
        }
        return out;
    }

    static double[] doubleChoices(double[] a, double[] b, int k, int count) {
        double[] out = new double[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i] < b[i] ? a[i] : b[i];
            out[i + SIZE] = !(a[i] >= b[i]) ? 1 : a[i] * 2;
            out[i + 2 * SIZE] = a[i] != b[i] ? b[i] : k;
        }
        return out;
    }

    /** Without its intrinsic fma is slow, so these loops are short. */
    static float[] fusedFloats(float[] a, float[] b, int k, int count) {
        float[] out = new float[SIZE];
        for (int i = count - FUSED; i < count; i++) {
            out[i] = Math.fma(a[i], b[i], -a[i] * b[i]);
        }
        return out;
    }

    static double[] fusedDoubles(double[] a, double[] b, int k, int count) {
        double[] out = new double[SIZE];
        for (int i = count - FUSED; i < count; i++) {
            out[i] = Math.fma(a[i], b[i] / 3, -a[i] * b[i] / 3);
        }
        return out;
    }

    static double[] wholeDoubles(double[] a, double[] b, int k, int count) {
        double[] out = new double[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.floor(a[i]);
            out[i + SIZE] = Math.ceil(a[i]);
            out[i + 2 * SIZE] = Math.rint(a[i]);
        }
        return out;
    }

    static int[] roundedFloats(float[] a, float[] b, int k, int count) {
        int[] out = new int[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.round(a[i]);
            out[i + SIZE] = (int) a[i];
            out[i + 2 * SIZE] = Float.floatToRawIntBits(a[i] == a[i] ? a[i] : 0);
        }
        return out;
    }

    static long[] roundedDoubles(double[] a, double[] b, int k, int count) {
        long[] out = new long[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = Math.round(a[i]);
            out[i + SIZE] = (long) a[i];
            out[i + 2 * SIZE] = (long) (float) a[i];
        }
        return out;
    }

    static int[] doublesToInts(double[] a, double[] b, int k, int count) {
        int[] out = new int[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (int) a[i];
            out[i + SIZE] = a[i] > b[i] ? 1 : k;
        }
        return out;
    }

    static byte[] doublesToBytes(double[] a, double[] b, int k, int count) {
        byte[] out = new byte[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (byte) (int) a[i];
            out[i + SIZE] = (byte) (a[i] <= b[i] ? 1 : 0);
        }
        return out;
    }

    static float[] doublesToFloats(double[] a, double[] b, int k, int count) {
        float[] out = new float[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (float) a[i];
            out[i + SIZE] = (float) a[i] + (float) b[i];
        }
        return out;
    }

    static double[] floatsToDoubles(float[] a, float[] b, int k, int count) {
        double[] out = new double[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = (double) a[i] * b[i];
        }
        return out;
    }

    static float[] intsToFloats(int[] a, int[] b, int k, int count) {
        float[] out = new float[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = a[i] < b[i] ? i : Float.intBitsToFloat(b[i]);
        }
        return out;
    }

    static double[] intsToDoubles(int[] a, int[] b, int k, int count) {
        double[] out = new double[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = a[i] < b[i] ? i : 0.5;
        }
        return out;
    }

    static double[] longsToDoubles(long[] a, long[] b, int k, int count) {
        double[] out = new double[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = (float) a[i];
        }
        return out;
    }

    static short[] longsToShorts(long[] a, long[] b, int k, int count) {
        short[] out = new short[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (short) a[i];
            out[i + SIZE] = (short) (a[i] >>> 40);
            out[i + 2 * SIZE] = (short) (a[i] + b[i] << 3);
        }
        return out;
    }

    static byte[] intsToBytes(int[] a, int[] b, int k, int count) {
        byte[] out = new byte[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = (byte) a[i];
            out[i + SIZE] = (byte) (a[i] >> 8);
            out[i + 2 * SIZE] = (byte) Math.max(0, Math.min(255, a[i]));
        }
        return out;
    }

    static int[] bytesToInts(byte[] a, byte[] b, int k, int count) {
        int[] out = new int[3 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = a[i] & 255;
            out[i + 2 * SIZE] = a[i] * b[i];
        }
        return out;
    }

    static long[] bytesToLongs(byte[] a, byte[] b, int k, int count) {
        long[] out = new long[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = b[i] & 255L;
        }
        return out;
    }

    static long[] charsToLongs(char[] a, char[] b, int k, int count) {
        long[] out = new long[2 * SIZE];
        for (int i = 0; i < count; i++) {
            out[i] = a[i];
            out[i + SIZE] = a[i] - b[i];
        }
        return out;
    }

    interface Loop<T> {
        Object run(T a, T b, int k, int count);
    }

    private static <T> void check(String name, Loop<T> loop, T[] inputs) throws IOException {
        long hash = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int count = SIZE - 3 * round % 64;
            Object results = loop.run(inputs[round % 2], inputs[1 - round % 2], 37 * round - 1400, count);
            if (round >= ROUNDS - CHECKED_ROUNDS) {
                hash = 31 * hash + hashOf(results);
            }
        }
        System.out.println(name + ": " + hash);
    }

    /** Unlike in Arrays.hashCode, two wrong signs do not cancel out. */
    private static long hashOf(Object results) throws IOException {
        CRC32 checksum = new CRC32();
        try (var out = new ObjectOutputStream(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum))) {
            out.writeObject(results);
        }
        return checksum.getValue();
    }

    private static void put(int side, int index, long integer, double number) {
        BYTES[side][index] = (byte) integer;
        SHORTS[side][index] = (short) integer;
        CHARS[side][index] = (char) integer;
        INTS[side][index] = (int) integer;
        LONGS[side][index] = integer;
        FLOATS[side][index] = (float) number;
        DOUBLES[side][index] = number;
    }

    public static void main(String[] args) throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < SIZE; i++) {
            if (i < EDGES * EDGES) {
                put(0, i, EDGE_INTEGERS[i % EDGES], EDGE_NUMBERS[i % EDGES]);
                put(1, i, EDGE_INTEGERS[i / EDGES], EDGE_NUMBERS[i / EDGES]);
            } else {
                put(0, i, random.nextLong(), random.nextInt() / 1024.0);
                put(1, i, random.nextLong(), random.nextInt() / 1024.0);
            }
        }
        check("byteLanes", LaneOperations::byteLanes, BYTES);
        check("byteShifts", LaneOperations::byteShifts, BYTES);
        check("shortLanes", LaneOperations::shortLanes, SHORTS);
        check("shortShifts", LaneOperations::shortShifts, SHORTS);
        check("charLanes", LaneOperations::charLanes, CHARS);
        check("intShifts", LaneOperations::intShifts, INTS);
        check("intBits", LaneOperations::intBits, INTS);
        check("intChoices", LaneOperations::intChoices, INTS);
        check("intDivisions", LaneOperations::intDivisions, INTS);
        check("longShifts", LaneOperations::longShifts, LONGS);
        check("longBits", LaneOperations::longBits, LONGS);
        check("longChoices", LaneOperations::longChoices, LONGS);
        check("longProducts", LaneOperations::longProducts, LONGS);
        check("floatLanes", LaneOperations::floatLanes, FLOATS);
        check("floatChoices", LaneOperations::floatChoices, FLOATS);
        check("doubleLanes", LaneOperations::doubleLanes, DOUBLES);
        check("doubleChoices", LaneOperations::doubleChoices, DOUBLES);
        check("fusedFloats", LaneOperations::fusedFloats, FLOATS);
        check("fusedDoubles", LaneOperations::fusedDoubles, DOUBLES);
        check("wholeDoubles", LaneOperations::wholeDoubles, DOUBLES);
        check("roundedFloats", LaneOperations::roundedFloats, FLOATS);
        check("roundedDoubles", LaneOperations::roundedDoubles, DOUBLES);
        check("doublesToInts", LaneOperations::doublesToInts, DOUBLES);
        check("doublesToBytes", LaneOperations::doublesToBytes, DOUBLES);
        check("doublesToFloats", LaneOperations::doublesToFloats, DOUBLES);
        check("floatsToDoubles", LaneOperations::floatsToDoubles, FLOATS);
        check("intsToFloats", LaneOperations::intsToFloats, INTS);
        check("intsToDoubles", LaneOperations::intsToDoubles, INTS);
        check("longsToDoubles", LaneOperations::longsToDoubles, LONGS);
        check("longsToShorts", LaneOperations::longsToShorts, LONGS);
        check("intsToBytes", LaneOperations::intsToBytes, INTS);
        check("bytesToInts", LaneOperations::bytesToInts, BYTES);
        check("bytesToLongs", LaneOperations::bytesToLongs, BYTES);
        check("charsToLongs", LaneOperations::charsToLongs, CHARS);
    }
}
