/** The library's native mathematics, whose results are specified to the last bit. */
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

    public static void main(String[] args) {
        for (double x : new double[] {0.7, 1e22, -0.0, -2, Double.POSITIVE_INFINITY, Double.NaN}) {
            Report.repeat("of " + x, () -> everyFunctionOf(x));
            Report.repeat("extremes", () -> extremesOf(x));
        }
    }
}
