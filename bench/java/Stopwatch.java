import java.util.Arrays;

/**
 * Times a kernel in steady state. After a warm-up it measures a number of windows, and reports the median one.
 *
 * <p>The properties {@code warmUpMillis} and {@code measureMillis} set how long the two phases last.
 */
final class Stopwatch {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int WINDOWS = 15;

    private final long windowNanos = Long.getLong("measureMillis", 150) * NANOS_PER_MILLI / WINDOWS;
    private final double[] nanosPerCall = new double[WINDOWS];
    private int window = -1;
    private long start = System.nanoTime();
    private long deadline = start + Long.getLong("warmUpMillis", 120) * NANOS_PER_MILLI;
    private long calls;

    /** Counts the calls that were just made, and says whether more are wanted. */
    boolean lap(int newCalls) {
        calls += newCalls;
        long now = System.nanoTime();
        if (now - deadline < 0) {
            return true;
        }
        if (window >= 0) {
            nanosPerCall[window] = (double) (now - start) / calls;
        }
        window++;
        calls = 0;
        start = now;
        deadline = now + windowNanos;
        return window < WINDOWS;
    }

    /** Prints two lines: the nanoseconds per call, and a result that every VM must agree on. */
    void report(int checksum) {
        Arrays.sort(nanosPerCall);
        System.out.println(nanosPerCall[WINDOWS / 2]);
        System.out.println(checksum);
    }
}
