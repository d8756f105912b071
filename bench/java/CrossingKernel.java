import kernels.Stopwatch;

/**
 * Measures a static call whose two ends the VM's options hold in chosen tiers. The caller is entered only once, so
 * nothing but on-stack replacement can compile it; the callee has no loop, so nothing but its calls can.
 */
public final class CrossingKernel {
    private static final int CALLS_PER_LAP = 1 << 15;

    private CrossingKernel() {}

    public static void main(String[] args) {
        Stopwatch stopwatch = new Stopwatch();
        int value;
        do {
            value = 0;
            for (int i = 0; i < CALLS_PER_LAP; i++) {
                value = callee(value, i);
            }
        } while (stopwatch.lap(CALLS_PER_LAP));
        stopwatch.report(value);
    }

    private static int callee(int value, int index) {
        return value + index;
    }
}
