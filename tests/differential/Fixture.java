package differential;

import java.util.Arrays;

/**
 * The superclass of every generated program: its inputs, its global state, and the checksum that is its result.
 * Nothing here depends on identity hashes, the bits of a NaN, or anything else that two correct VMs may disagree on.
 */
abstract class Fixture {
    /** A program repeats its work this often. Compilers see the first half before any late branch is taken. */
    static final int ROUNDS = 48;

    static final int[] EDGE_INTS = {
        0, 1, -1, 2, -2, 7, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 32767, 32768, -32768, 65535, 65536,
        16777217, 1 << 30, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    static final long[] EDGE_LONGS = {
        0, 1, -1, 2, 63, 64, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 31, -(1L << 31) - 1, 0xffff_ffffL, 1L << 32,
        (1L << 53) + 1, (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MIN_VALUE,
        Long.MIN_VALUE + 1};
    static final double[] EDGE_REALS = {
        0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -0.5, 2.5, 0.1, 0.49999999999999994, 0x1p31, -0x1p31, 0x1p31 - 0.5, 0x1p63,
        -0x1p63, 0x1p52 + 1, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
    /** Both of String's encodings, in lengths on either side of a vector's. */
    static final String[] TEXTS = {
        "", "a", "caf\u00e9", "0123456789abcdef", "0123456789abcdeg", "the quick brown fox jumps over the lazy dog",
        "the quick brown fox jumps over the lazy d\u00f6g", "\u03b1\u03b2\u03b3", "0123456789abcde\u20ac",
        "the quick brown fox jumps over the lazy \ud83d\udc15"};

    /** Most generated indices are below this, so most accesses succeed. */
    private static final int SHORTEST_ARRAY = 16;
    private static final int LONGEST_TEXT = 80;
    private static final int TRACE_INTERVAL = 8;
    private static final long MULTIPLIER = 0x9e37_79b9_7f4a_7c15L;

    /** A compiler may fold these references, but not what they point to. */
    static final int[] TABLE = new int[SHORTEST_ARRAY + 1];
    static final Box ANCHOR = new Box(7);

    /** Constants whose classes a compiler knows and javac does not, so that a cast of one may always fail. */
    static final Object SOME_BOX = ANCHOR;
    static final Object SOME_INTS = TABLE;
    static final Object SOME_TEXTS = TEXTS;
    static final Object SOME_TEXT = "fox";
    static final Object SOME_NUMBER = 1000;
    static final Object SOME_CLASS = int[].class;
    static final Object SOME_ENTRY = new Entry(1, -2, 0.5, "one");
    static final Object SOME_OBJECT = new Object();

    static int round;
    static int ticks;
    static boolean booleanStatic;
    static byte byteStatic;
    static short shortStatic;
    static char charStatic;
    static int intStatic;
    static long longStatic;
    static float floatStatic;
    static double doubleStatic;
    static volatile int volatileStatic;
    static boolean[] booleanArray;
    static byte[] byteArray;
    static short[] shortArray;
    static char[] charArray;
    static int[] intArray;
    static long[] longArray;
    static float[] floatArray;
    static double[] doubleArray;
    static int[][] grid;
    static Object[] objects;
    static Box[] boxes;
    static Box shared;
    static Object escaped;
    /** Never read: a message about the class of a lambda would have an address in it. */
    static Object hidden;

    private static long checksum;
    private static long noise;
    private static int exceptions;

    /** Thrown by generated code. It has no stack trace, so a compiler may remove it altogether. */
    static final class Signal extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int code;

        Signal(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    record Entry(int key, long wide, double real, Object value) {}

    abstract void run();

    final long checksumOfRun(long seed) {
        reset(seed);
        run();
        mixState();
        return checksum;
    }

    static void mix(long value) {
        checksum = (checksum ^ checksum >>> 29) * MULTIPLIER + value;
    }

    static void mixReal(double value) {
        mix(Double.doubleToLongBits(value));
    }

    static void mixObject(Object value) {
        if (value instanceof Box box) {
            mix(box.fixed + box.byteField + box.shortField + box.charField + (box.booleanField ? 1 : 0));
            mix(box.intField + box.longField + box.intVolatile + box.longVolatile);
            mixReal(box.floatField + box.floatVolatile);
            mixReal(box.doubleField + box.doubleVolatile);
            mix(Thread.holdsLock(box) ? 1 : 0);
        } else if (value instanceof Entry entry) {
            mix(entry.key + entry.wide);
            mixReal(entry.real);
        } else if (value instanceof String || value instanceof Number) {
            mix(value.hashCode());
        } else {
            mix(value == null ? 0 : 1);
        }
    }

    /** Messages and traces are slow to make, so only some exceptions have theirs compared. */
    static void caught(RuntimeException thrown) {
        mix(thrown.getClass().getName().hashCode());
        if (exceptions++ % TRACE_INTERVAL == 0) {
            mixObject(thrown.getMessage());
            for (StackTraceElement frame : thrown.getStackTrace()) {
                mix(frame.getLineNumber());
            }
        }
    }

    static String clip(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(text.length() - LONGEST_TEXT) : text;
    }

    static int anyInt() {
        int bits = nextBits();
        return bits % 3 == 0 ? EDGE_INTS[bits / 3 % EDGE_INTS.length] : (int) (noise >> 20) >> bits;
    }

    static long anyLong() {
        int bits = nextBits();
        return bits % 3 == 0 ? EDGE_LONGS[bits / 3 % EDGE_LONGS.length] : noise >> bits;
    }

    static double anyDouble() {
        int bits = nextBits();
        return bits % 3 == 0 ? EDGE_REALS[bits / 3 % EDGE_REALS.length] : (noise >> bits) / 24.0;
    }

    private static int nextBits() {
        noise = noise * MULTIPLIER + 1;
        return (int) (noise >>> 33);
    }

    private static int anyLength() {
        return SHORTEST_ARRAY + nextBits() % SHORTEST_ARRAY;
    }

    private static void reset(long seed) {
        noise = seed;
        checksum = 0;
        exceptions = 0;
        round = 0;
        ticks = 0;
        booleanStatic = false;
        byteStatic = (byte) anyInt();
        shortStatic = (short) anyInt();
        charStatic = (char) anyInt();
        intStatic = anyInt();
        longStatic = anyLong();
        floatStatic = (float) anyDouble();
        doubleStatic = anyDouble();
        volatileStatic = anyInt();
        shared = new Box(anyInt(), anyLong(), anyDouble(), ANCHOR);
        escaped = shared;
        resetAnchor();
        resetArrays();
    }

    private static void resetAnchor() {
        ANCHOR.booleanField = false;
        ANCHOR.byteField = 0;
        ANCHOR.shortField = 0;
        ANCHOR.charField = 0;
        ANCHOR.longField = ANCHOR.longVolatile = ANCHOR.intField = ANCHOR.intVolatile = 0;
        ANCHOR.doubleField = ANCHOR.doubleVolatile = ANCHOR.floatField = ANCHOR.floatVolatile = 0;
        ANCHOR.next = shared;
    }

    private static void resetArrays() {
        int length = anyLength();
        booleanArray = new boolean[length];
        byteArray = new byte[length];
        shortArray = new short[length];
        charArray = new char[length];
        intArray = new int[length];
        longArray = new long[length];
        floatArray = new float[length];
        doubleArray = new double[length];
        objects = new Object[length];
        boxes = new Box[length];
        for (int index = 0; index < length; index++) {
            int value = anyInt();
            booleanArray[index] = value < 0;
            byteArray[index] = (byte) value;
            shortArray[index] = (short) value;
            charArray[index] = (char) value;
            intArray[index] = value;
            longArray[index] = anyLong();
            doubleArray[index] = anyDouble();
            floatArray[index] = (float) doubleArray[index];
            boxes[index] = new Box(value);
            objects[index] = value % 2 == 0 ? boxes[index] : TEXTS[index % TEXTS.length];
        }
        System.arraycopy(EDGE_INTS, 0, TABLE, 0, TABLE.length);
        grid = new int[][] {intArray, TABLE, new int[anyLength()], intArray};
    }

    private static void mixState() {
        mix(byteStatic + shortStatic + charStatic + intStatic + longStatic + volatileStatic + (booleanStatic ? 1 : 0));
        mixReal(floatStatic);
        mixReal(doubleStatic);
        Object[] arrays = {booleanArray, byteArray, shortArray, charArray, longArray, floatArray, doubleArray, grid};
        mix(Arrays.deepHashCode(arrays));
        for (Object[] references : new Object[][] {objects, boxes, {shared, escaped, ANCHOR}}) {
            for (Object reference : references) {
                mixObject(reference);
            }
        }
    }
}
