package kernels;

/**
 * Times a kernel in steady state. After a warm-up it measures a number of windows.
 *
 * <p>The properties {@code warmUpMillis} and {@code measureMillis} set how long the two phases last.
 */
public final class Stopwatch {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int WINDOWS = 15;

    private final long windowNanos = Long.getLong("measureMillis", 150) * NANOS_PER_MILLI / WINDOWS;
    private final double[] nanosPerCall = new double[WINDOWS];
    private int window = -1;
    private long start = System.nanoTime();
    private long deadline = start + Long.getLong("warmUpMillis", 120) * NANOS_PER_MILLI;
    private long calls;

    /** Counts the calls that were just made, and says whether more are wanted. */
    public boolean lap(int newCalls) {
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

    /** Prints two lines: the nanoseconds per call in each window, and a result that every VM must agree on. */
    public void report(int checksum) {
        StringBuilder line = new StringBuilder();
        for (double nanos : nanosPerCall) {
            line.append(nanos).append(' ');
        }
        System.out.println(line);
        System.out.println(checksum);
    }
}
