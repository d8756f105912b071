package interp;

/** Methods whose steps the interpreter's tests look at. */
public class Stepped {
    int field = 5;

    static int sumUpTo(int limit) {
        int sum = 0;
        for (int i = 0; i < limit; i++) {
            sum += i;
        }
        return sum;
    }

    static int fieldPlus(Stepped object, int addend) {
        return object.field + addend;
    }

    /** The load and the element access fuse, and each can throw. */
    static int lineOfFailure(int[][] rows, int row, int column) {
        try {
            int[] chosen = rows[row];
            return chosen[column];
        } catch (RuntimeException e) {
            return e.getStackTrace()[0].getLineNumber();
        }
    }

    static int lineOfBadRow() {
        return lineOfFailure(new int[1][1], 1, 0);
    }

    static int lineOfBadColumn() {
        return lineOfFailure(new int[1][1], 0, 1);
    }

    /** One bit for each comparison that holds, with and without a negation. */
    static int comparisons(double a, double b) {
        int bits = 0;
        bits |= a < b ? 1 : 0;
        bits |= a <= b ? 2 : 0;
        bits |= a == b ? 4 : 0;
        bits |= !(a > b) ? 8 : 0;
        bits |= !(a >= b) ? 16 : 0;
        bits |= a != b ? 32 : 0;
        return bits;
    }

    static long digits(int a, long b, int c, double d, int e, long f, int g, float h, int i) {
        long number = 0;
        for (double digit : new double[] {a, b, c, d, e, f, g, h, i}) {
            number = number * 10 + (long) digit;
        }
        return number;
    }

    static long passMany(int x) {
        return digits(1, x, 3, x + 2, 5, 6, x + 5, 8, x + 7);
    }

    static int pick(int key) {
        int dense = switch (key) {
            case -1 -> 1;
            case 0 -> 2;
            case 2 -> 3;
            default -> 4;
        };
        int sparse = switch (key) {
            case Integer.MIN_VALUE -> 10;
            case 2 -> 20;
            case Integer.MAX_VALUE -> 30;
            default -> 40;
        };
        return dense + sparse;
    }
}
