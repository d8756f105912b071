import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Each operator on every pair of edge values, folded into a checksum, and the best-known edges spelled out. */
public class Arithmetic {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 0xFFFF, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 7, -7, 63, 64, 65, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {
        0.0, -0.0, 1.0, -1.5, 0.1, 3e9, -1e19, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
    };

    static long mix(long checksum, long value) {
        return Long.rotateLeft(checksum, 5) * 1_000_003 + value;
    }

    static void onInts(String label, IntBinaryOperator operator) {
        Report.repeat("int " + label, () -> {
            long checksum = 0;
            for (int a : INTS) {
                for (int b : INTS) {
                    checksum = mix(checksum, operator.applyAsInt(a, b));
                }
            }
            return checksum;
        });
    }

    static void onLongs(String label, LongBinaryOperator operator) {
        Report.repeat("long " + label, () -> {
            long checksum = 0;
            for (long a : LONGS) {
                for (long b : LONGS) {
                    checksum = mix(checksum, operator.applyAsLong(a, b));
                }
            }
            return checksum;
        });
    }

    static void onDoubles(String label, DoubleBinaryOperator operator) {
        Report.repeat(label, () -> {
            long checksum = 0;
            for (double a : DOUBLES) {
                for (double b : DOUBLES) {
                    checksum = mix(checksum, Double.doubleToLongBits(operator.applyAsDouble(a, b)));
                }
            }
            return checksum;
        });
    }

    static int bit(boolean condition, int position) {
        return condition ? 1 << position : 0;
    }

    static void integers() {
        onInts("+ - *", (a, b) -> (a + b) * (a - b) * -a);
        onInts("/", (a, b) -> b == 0 ? 0 : a / b);
        onInts("%", (a, b) -> b == 0 ? 0 : a % b);
        onInts("/ constant", (a, b) -> a / 7 + b / -8 + a / 1 + b / -1 + a / Integer.MIN_VALUE);
        onInts("% constant", (a, b) -> a % 10 + b % 16 + a % -1 + b % Integer.MIN_VALUE);
        onInts("shifts", (a, b) -> (a << b) + 3 * (a >> b) + 5 * (a >>> b) + (a << 33));
        onInts("logic", (a, b) -> (a & b) + 3 * (a | ~b) + 5 * (a ^ b));
        onInts("narrowing", (a, b) -> (byte) a + 3 * (char) b + 5 * (short) (a + b));
        onInts("order", (a, b) -> bit(a < b, 0) | bit(a <= b, 1) | bit(a == b, 2) | bit(a > 0, 3));
        onInts("library", (a, b) -> Math.min(a, b) + Math.abs(a) + Integer.numberOfLeadingZeros(b)
                + Integer.numberOfTrailingZeros(a) * Integer.bitCount(b) + Integer.reverseBytes(a));

        onLongs("+ - *", (a, b) -> (a + b) * (a - b) * -a + 0x8000_0000L);
        onLongs("/", (a, b) -> b == 0 ? 0 : a / b);
        onLongs("%", (a, b) -> b == 0 ? 0 : a % b);
        onLongs("/ constant", (a, b) -> a / 7 + b / -8 + a % 1_000_000_007 + b % (1L << 40) + a / -1);
        onLongs("shifts", (a, b) -> (a << b) + 3 * (a >> b) + 5 * (a >>> b) + (a >>> 65));
        onLongs("logic", (a, b) -> (a & b) + 3 * (a | ~b) + 5 * (a ^ b) + (int) a + (b & 0xFFFF_FFFFL));
        onLongs("order", (a, b) -> bit(a < b, 0) | bit(a >= b, 1) | bit(a != b, 2) | Long.compare(a, b) << 3);
        onLongs("to floating", (a, b) -> Float.floatToIntBits(a) + Double.doubleToLongBits(b));
    }

    static void floatingPoint() {
        onDoubles("double + *", (a, b) -> a * b + a);
        onDoubles("double - /", (a, b) -> -a / b - b);
        onDoubles("double %", (a, b) -> a % b);
        onDoubles("double order", (a, b) -> bit(a < b, 0) | bit(!(a >= b), 1) | bit(a > b, 2) | bit(a != b, 3));
        onDoubles("double min", Math::min);
        onDoubles("double library", (a, b) -> Math.sqrt(Math.abs(a)) + Math.floor(b));
        onDoubles("double to integer", (a, b) -> (int) a ^ (long) b >> 20);
        onDoubles("float + *", (a, b) -> (float) a * (float) b + (float) a);
        onDoubles("float / %", (a, b) -> (float) a / (float) b - (float) a % (float) b);
        onDoubles("float order", (a, b) -> bit((float) a <= (float) b, 0) | bit((float) a == (float) b, 1));
        onDoubles("float to integer", (a, b) -> (int) (float) a ^ (long) (float) b >> 20);
    }

    static int divide(int a, int b) {
        return a / b;
    }

    static long remainder(long a, long b) {
        return a % b;
    }

    static Object[] truncations(double value) {
        return new Object[] {(int) value, (long) value, (short) value, (int) (char) value};
    }

    static String multiplesAmong(long... values) {
        StringBuilder flags = new StringBuilder();
        for (long value : values) {
            int narrow = (int) value;
            flags.append(narrow % 2 == 0 ? 'a' : '-').append(narrow % 8 != 0 ? '-' : 'b');
            flags.append(narrow % (1 << 30) == 0 ? 'c' : '-').append(value % (1L << 40) == 0 ? 'd' : '-');
            flags.append(value % 2 == 1 ? 'e' : '-').append(' ');
        }
        return flags.toString().trim();
    }

    public static void main(String[] args) {
        integers();
        floatingPoint();
        Report.repeat("least int / -1", () -> divide(Integer.MIN_VALUE, -1));
        Report.repeat("least long % -1", () -> remainder(Long.MIN_VALUE, -1));
        Report.repeat("multiples", () -> multiplesAmong(0, 1, -1, -2, -8, 12, Integer.MIN_VALUE, Integer.MAX_VALUE,
            -(1L << 40), Long.MIN_VALUE, Long.MAX_VALUE));
        Report.repeat("1 / 0", () -> divide(1, 0));
        Report.repeat("1L % 0", () -> remainder(1, 0));
        for (long factor : new long[] {-2, 2, -1, Long.MIN_VALUE}) {
            Report.repeat("exactly 2^62 * " + factor, () -> Math.multiplyExact(1L << 62, factor));
        }
        Report.repeat("NaN", () -> truncations(Double.NaN));
        Report.repeat("1e30", () -> truncations(1e30));
        Report.repeat("-1e30", () -> truncations(-1e30));
    }
}
