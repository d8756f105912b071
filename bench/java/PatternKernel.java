import kernels.Stopwatch;
import patterns.Pattern;

/**
 * Measures one of the shapes that dispatch takes in real programs.
 *
 * <p>Usage: {@code PatternKernel NAME}, where NAME is a class of the package {@code patterns}
 */
public final class PatternKernel {
    private PatternKernel() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Pattern pattern = (Pattern) Class.forName("patterns." + args[0]).getConstructor().newInstance();
        Stopwatch stopwatch = new Stopwatch();
        int checksum;
        do {
            checksum = pattern.pass();
        } while (stopwatch.lap(Pattern.ITEMS));
        stopwatch.report(checksum);
    }
}
