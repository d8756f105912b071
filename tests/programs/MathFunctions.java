/** The library's mathematics: results that are specified to the last bit, and Math's own, which only must not vary. */
public class MathFunctions {
    static double[] everyFunctionOf(double x) {
        return new double[] {StrictMath.sqrt(x), StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x),
            StrictMath.log(x), StrictMath.log10(x), StrictMath.atan2(x, 3), StrictMath.asin(x), StrictMath.acos(x),
            StrictMath.atan(x), StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.expm1(x),
            StrictMath.log1p(x), Math.pow(x, 2)};
    }

    static String extremesOf(double x) {
        StringBuilder line = new StringBuilder();
        for (double y : new double[] {0.0, -0.0, 0.7, Double.NEGATIVE_INFINITY, Double.NaN}) {
            line.append(Math.min(x, y)).append(' ').append(Math.max(x, y)).append(' ');
            line.append(Math.min((float) y, (float) x)).append(' ').append(Math.max((float) y, (float) x)).append(' ');
        }
        return line.append(Math.max(x, 0)).append(' ').append(Math.min(1, x)).toString();
    }

    static String boundsOf(double x) {
        float narrow = (float) x;
        return Math.max(x, -0.0) + " " + Math.min(x, 0) + " " + Math.min(-0.0, x) + " " + Math.max(-2, x) + " "
            + Math.max(x, Double.NaN) + " " + Math.max(0f, narrow) + " " + Math.min(narrow, 0.5f) + " "
            + Math.signum(x) + " " + Math.signum(narrow) + " " + Math.round(x) + " " + Math.round(narrow);
    }

    /** Of each number, its opposite and their neighbours as doubles and as floats. */
    static long hashOfBoundsAround(double... numbers) {
        long hash = 0;
        for (double number : numbers) {
            for (double x : new double[] {number, Math.nextUp(number), Math.nextDown(number),
                     Math.nextUp((float) number), Math.nextDown((float) number)}) {
                hash = 31 * hash + (boundsOf(x) + boundsOf(-x)).hashCode();
            }
        }
        return hash;
    }

    static double[] specialCasesOf(double x) {
        return new double[] {Math.pow(1, x), Math.pow(-1, x), Math.pow(x, 0), Math.pow(x, -3), Math.pow(-0.0, x),
            Math.exp(x), Math.log(x), Math.sin(x), Math.cos(x), Math.tan(x)};
    }

    static long inexactBits() {
        long bits = 0;
        for (double x = 0.1; x < 30; x += 0.7) {
            double two = x / x + 1;
            for (double value : new double[] {Math.pow(x, 1.7), Math.pow(x, two) - Math.pow(x, 2), Math.exp(x),
                     Math.log(x), Math.sin(x), Math.cos(x), Math.tan(x)}) {
                bits = 31 * bits + Double.doubleToLongBits(value);
            }
        }
        return bits;
    }

    /** For these arguments StrictMath is one bit off, and HotSpot on x86-64 is not. */
    static boolean isAsExactAsHotSpot() throws ReflectiveOperationException {
        double base = 96.37047970232076;
        double exponent = 8.797307775638195;
        double power = Math.pow(base, exponent);
        boolean isStrict = !System.getProperty("os.arch").equals("amd64");
        return power == (isStrict ? StrictMath.pow(base, exponent) : 2.84031273065625696E17)
            && Math.exp(8.741642977919394) == (isStrict ? 6258.169304285708 : 6258.169304285709)
            && Math.class.getMethod("pow", double.class, double.class).invoke(null, base, exponent).equals(power);
    }

    public static void main(String[] args) {
        for (double x : new double[] {0.7, 1e22, -0.0, -2, Double.POSITIVE_INFINITY, Double.NaN}) {
            Report.repeat("of " + x, () -> everyFunctionOf(x));
            Report.repeat("extremes", () -> extremesOf(x));
        }
        for (double x : new double[] {0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN}) {
            Report.repeat("special " + x, () -> specialCasesOf(x));
        }
        Report.repeat("bounds and rounding", () -> hashOfBoundsAround(0, 0.5, 2.5, 0x1p23, 0x1p31, 0x1p52, 0x1p63,
            Double.POSITIVE_INFINITY, Double.NaN));
        long interpreted = inexactBits();
        Report.repeat("the same in every tier", () -> inexactBits() == interpreted);
        Report.repeat("exact", MathFunctions::isAsExactAsHotSpot);
    }
}
