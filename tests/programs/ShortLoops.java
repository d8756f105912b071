import java.util.Arrays;

/** Loops that run a small constant number of times, which the compiler replaces by their iterations. */
public class ShortLoops {
    private static final Class<?>[] TYPES = {Integer.class, String.class, ShortLoops.class};

    static boolean haveTypes(Object... values) {
        for (int i = 0; i < TYPES.length; i++) {
            if (values[i].getClass() != TYPES[i]) {
                return false;
            }
        }
        return true;
    }

    static int[] bounds(int seed) {
        int[] results = new int[5];
        for (int i = 0; i < 0; i++) {
            results[0] += seed;
        }
        for (int i = 3; i >= 0; i--) {
            results[1] = results[1] * 10 + i + seed;
        }
        for (int i = Integer.MAX_VALUE - 4; i < Integer.MAX_VALUE; i += 2) {
            results[2] += i;
        }
        int step = 0;
        do {
            results[3] = results[3] * seed + step;
        } while (++step != 3);
        results[4] = step;
        return results;
    }

    static String fillUntilItThrows(int length) {
        int[] squares = new int[length];
        try {
            fill(squares);
            return Arrays.toString(squares);
        } catch (ArrayIndexOutOfBoundsException e) {
            return Arrays.toString(squares) + ", " + e.getMessage();
        }
    }

    static void fill(int[] squares) {
        for (int i = 0; i < 4; i++) {
            squares[i] = i * i;
        }
    }

    public static void main(String[] args) {
        for (Object last : new Object[] {new ShortLoops(), new ShortLoops(), "another", new int[0]}) {
            Report.repeat("types", () -> haveTypes(1000, "text", last));
        }
        Report.repeat("bounds", () -> bounds(7));
        for (int length : new int[] {4, 5, 3, 0}) {
            Report.repeat("filled", () -> fillUntilItThrows(length));
        }
    }
}
