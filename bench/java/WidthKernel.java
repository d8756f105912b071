import java.util.Arrays;
import kernels.Stopwatch;
import width.Job;

/**
 * Measures one of the jobs that programs ask of a VM besides dispatch.
 *
 * <p>Usage: {@code WidthKernel CLASS METHOD [NUMBER...]}, where CLASS is in the package {@code width}, and its static
 * METHOD makes a {@link Job} from the numbers
 */
public final class WidthKernel {
    /** Long enough to hide the reading of the clock. */
    private static final long BATCH_NANOS = 20_000;

    /** Volatile, so that no compiler moves the work out of the loop that repeats it. */
    private static volatile Job job;

    private WidthKernel() {}

    public static void main(String[] args) throws Exception {
        job = create(args);
        int expected = job.run();
        Stopwatch stopwatch = new Stopwatch();
        int batch = 1;
        int done;
        do {
            long start = System.nanoTime();
            repeat(batch, expected);
            done = batch;
            if (System.nanoTime() - start < BATCH_NANOS) {
                batch *= 2;
            }
        } while (stopwatch.lap(done));
        stopwatch.report(expected);
    }

    private static Job create(String[] args) throws ReflectiveOperationException {
        Object[] numbers = Arrays.stream(args).skip(2).map(Integer::valueOf).toArray();
        Class<?>[] types = new Class<?>[numbers.length];
        Arrays.fill(types, int.class);
        return (Job) Class.forName("width." + args[0]).getMethod(args[1], types).invoke(null, numbers);
    }

    private static void repeat(int times, int expected) throws Exception {
        for (int i = 0; i < times; i++) {
            if (job.run() != expected) {
                throw new AssertionError("The result has changed");
            }
        }
    }
}
