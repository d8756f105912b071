/** The library's native mathematics, whose results are specified to the last bit. */
public class MathFunctions {
    static double[] everyFunctionOf(double x) {
        return new double[] {StrictMath.sqrt(x), StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x),
            StrictMath.log(x), StrictMath.log10(x), StrictMath.atan2(x, 3), StrictMath.asin(x), StrictMath.acos(x),
            StrictMath.atan(x), StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.expm1(x),
            StrictMath.log1p(x), Math.pow(x, 2)};
    }

    public static void main(String[] args) {
        for (double x : new double[] {0.7, 1e22, -0.0, -2, Double.POSITIVE_INFINITY, Double.NaN}) {
            Report.repeat("of " + x, () -> everyFunctionOf(x));
        }
    }
}
