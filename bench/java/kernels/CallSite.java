package kernels;

/**
 * One call site and the receivers that it meets: the kernel of {@code shunt-lab sweep}, {@code scripts/bench} and
 * {@code scripts/jmh}. A VM keeps its profile with the code, so a process can measure only one.
 */
public final class CallSite {
    public static final int CALLS_PER_PASS = Sequence.LENGTH;

    /** Short, so that the loop's method is called often enough to be compiled whole. */
    private static final int CALLS_PER_RUN = 512;
    /** Past the thresholds of every compiler. */
    private static final int POLLUTING_PASSES = 16;

    private final int classes;
    private final ReceiverClasses receiverClasses;
    private final Sequence sequence;
    private final CallLoop loop;

    public CallSite(String instruction, int classes, String order) throws ReflectiveOperationException {
        this(instruction, classes, order, 1, 1);
    }

    /**
     * @param instruction static, special, virtual, interface, dynamic or handle
     * @param order cyclic, skewed or random
     * @param position where the called interface stands among those of each class, from 1
     */
    public CallSite(String instruction, int classes, String order, int position, long seed)
            throws ReflectiveOperationException {
        this.classes = classes;
        receiverClasses = new ReceiverClasses(position);
        sequence = new Sequence(receiverClasses.instances(0, classes), order, seed);
        loop = CallLoop.of(instruction);
    }

    /** Usage: {@code CallSite INSTRUCTION CLASSES ORDER POSITION POLLUTING_CLASSES SEED} */
    public static void main(String[] args) throws Throwable {
        int classes = Integer.parseInt(args[1]);
        CallSite site = new CallSite(args[0], classes, args[2], Integer.parseInt(args[3]), Long.parseLong(args[5]));
        site.pollute(Integer.parseInt(args[4]));

        Stopwatch stopwatch = new Stopwatch();
        int checksum;
        do {
            checksum = site.pass();
        } while (stopwatch.lap(CALLS_PER_PASS));
        stopwatch.report(checksum);
    }

    /** Makes the site hot on this many other classes, which it will never meet again. */
    public void pollute(int otherClasses) throws Throwable {
        if (otherClasses == 0) {
            return;
        }
        Sequence others = new Sequence(receiverClasses.instances(classes, otherClasses), "cyclic", 0);
        for (int i = 0; i < POLLUTING_PASSES; i++) {
            passOver(others);
        }
    }

    /** Makes {@link #CALLS_PER_PASS} calls, and returns a checksum of their results. */
    public int pass() throws Throwable {
        return passOver(sequence);
    }

    private int passOver(Sequence receivers) throws Throwable {
        int value = 0;
        for (int from = 0; from < CALLS_PER_PASS; from += CALLS_PER_RUN) {
            value = loop.run(receivers, from, from + CALLS_PER_RUN, value);
        }
        return value;
    }
}
