import java.util.Arrays;

/** Arrays of every element type: creation, bounds, store checks, copying and casts. */
public class ArrayAccess {
    static Object[] storeInEachType(int value) {
        boolean[] booleans = new boolean[3];
        byte[] bytes = new byte[3];
        char[] chars = {'a', 'b', 'c'};
        short[] shorts = new short[3];
        int[] ints = new int[3];
        long[] longs = new long[3];
        float[] floats = new float[3];
        double[] doubles = new double[3];
        booleans[1] = value != 0;
        bytes[1] += value;
        chars[1]++;
        shorts[1] -= value;
        ints[1] = ints[2] = value;
        longs[0] = longs[1] += (long) value << 20;
        floats[1] = value / 8f;
        doubles[1]--;
        return new Object[] {booleans, bytes, chars, shorts, ints, longs, floats, doubles};
    }

    static int load(int[] array, int index) {
        return array[index];
    }

    static void store(Object[] array, int index, Object value) {
        array[index] = value;
    }

    static int[][][] cube(int a, int b, int c) {
        return new int[a][b][c];
    }

    static int[] copyWithin(int from, int to, int length) {
        int[] numbers = {0, 1, 2, 3, 4, 5};
        System.arraycopy(numbers, from, numbers, to, length);
        return numbers;
    }

    static String[] copyUntilMismatch() {
        String[] target = new String[3];
        try {
            System.arraycopy(new Object[] {"a", 2, "c"}, 0, target, 0, 3);
        } catch (ArrayStoreException expected) {
            target[2] = "stopped";
        }
        return target;
    }

    static boolean[] typeTests(Object array) {
        return new boolean[] {
            array instanceof Object[], array instanceof Comparable[], array instanceof Object[][],
            array instanceof int[], array instanceof Cloneable, array instanceof Number[][],
        };
    }

    public static void main(String[] args) {
        Report.repeat("each type", () -> storeInEachType(70_000));
        Report.repeat("past the end", () -> load(new int[2], 2));
        Report.repeat("negative index", () -> load(new int[2], Integer.MIN_VALUE));
        Report.repeat("null array", () -> load(null, 0));
        Report.failure("wrong element", () -> store(new Number[1], 0, "text"));
        Report.failure("bounds come first", () -> store(new Number[1], 1, "text"));
        Report.failure("null element", () -> store(new Number[1], 0, null));
        Report.repeat("three dimensions", () -> cube(2, 1, 2));
        Report.repeat("open dimension", () -> new long[2][]);
        Report.repeat("negative size", () -> new byte[-args.length - 3]);
        Report.repeat("negative inner size", () -> cube(0, 1, -1));
        Report.repeat("copy up", () -> copyWithin(0, 2, 4));
        Report.repeat("copy down", () -> copyWithin(2, 0, 4));
        Report.repeat("copy too much", () -> copyWithin(3, 0, 4));
        Report.repeat("partial copy", ArrayAccess::copyUntilMismatch);
        Report.failure("copy across types", () -> System.arraycopy(new int[1], 0, new long[1], 0, 1));
        Report.repeat("clone", () -> new String[] {"x", "y"}.clone());
        Report.repeat("copyOf", () -> Arrays.copyOf(new Integer[] {1}, 2).getClass().getName());
        Report.repeat("String[]", () -> typeTests(new String[0]));
        Report.repeat("Long[][]", () -> typeTests(new Long[0][]));
        Report.repeat("int[]", () -> typeTests(new int[0]));
        Report.repeat("int[][]", () -> typeTests(new int[0][]));
    }
}
