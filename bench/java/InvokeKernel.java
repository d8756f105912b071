import java.util.Locale;

/**
 * Measures one call site.
 *
 * <p>Usage: {@code InvokeKernel static|special|virtual|interface|dynamic|handle CLASSES cyclic|skewed|random [SEED]}
 */
public final class InvokeKernel {
    /** Short, so that the loop's method is called often enough to be compiled whole. */
    private static final int CALLS_PER_RUN = 512;

    private InvokeKernel() {}

    public static void main(String[] args) throws Throwable {
        CallLoop loop = CallLoop.of(args[0]);
        int classes = Integer.parseInt(args[1]);
        Receivers.Order order = Receivers.Order.valueOf(args[2].toUpperCase(Locale.ROOT));
        long seed = args.length > 3 ? Long.parseLong(args[3]) : 1;
        Receiver[] receivers = Receivers.sequence(classes, order, seed);

        Stopwatch stopwatch = new Stopwatch();
        int checksum;
        do {
            checksum = pass(loop, receivers);
        } while (stopwatch.lap(receivers.length));
        stopwatch.report(checksum);
    }

    private static int pass(CallLoop loop, Receiver[] receivers) throws Throwable {
        int value = 0;
        for (int from = 0; from < receivers.length; from += CALLS_PER_RUN) {
            value = loop.run(receivers, from, from + CALLS_PER_RUN, value);
        }
        return value;
    }
}
