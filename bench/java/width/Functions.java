package width;

import java.util.function.DoubleUnaryOperator;

/** The functions of Math, each on 100 numbers. */
public final class Functions {
    private static final int COUNT = 100;

    private Functions() {}

    /** VMs may differ in a result's last bit, so the checksum has the precision of a float. */
    private static Job sumOf(DoubleUnaryOperator function) {
        double[] numbers = Inputs.doubles(COUNT);
        return () -> {
            double sum = 0;
            for (double number : numbers) {
                sum += function.applyAsDouble(number);
            }
            return Float.hashCode((float) sum);
        };
    }

    public static Job pow() {
        return sumOf(x -> Math.pow(x, 1.7));
    }

    public static Job square() {
        return sumOf(x -> Math.pow(x, 2));
    }

    public static Job exp() {
        return sumOf(Math::exp);
    }

    public static Job log() {
        return sumOf(Math::log);
    }

    public static Job sin() {
        return sumOf(Math::sin);
    }

    public static Job atan2() {
        return sumOf(x -> Math.atan2(x, 3));
    }

    public static Job round() {
        return sumOf(x -> Math.round(Math.max(x, 2) * Math.signum(x)));
    }
}
