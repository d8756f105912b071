package endurance;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs each job at two sizes, ten times apart, each in a VM of its own. Usage: Scaling LAUNCHER [JOB...].
 * The status is 1 if user CPU time or peak memory grows by more than twelve times. Kernel time is shown but not judged:
 * it is the first touch of each page, which in a virtual machine costs far more once the host has to supply the page.
 */
public final class Scaling {
    private static final double ALLOWED_RATIO = 12;
    private static final int RUNS = 3;

    private enum Job {
        ONE_LOADER(10_000, 100_000, "classes"),
        MANY_LOADERS(10_000, 100_000, "classes"),
        LIVE_HEAP(200, 2048, "MiB");

        final int small;
        final int large;
        final String unit;

        Job(int small, int large, String unit) {
            this.small = small;
            this.large = large;
            this.unit = unit;
        }
    }

    private record Cost(long user, long kernel, long kiB) {
        Cost least(Cost other) {
            return new Cost(Math.min(user, other.user), Math.min(kernel, other.kernel), Math.min(kiB, other.kiB));
        }
    }

    /** 32 bytes. */
    private record Node(Node left, Node right, long value, long check) {}

    /** With fewer, the ratio would mostly show where between two full collections each run happened to end. */
    private static final int HEAP_TURNOVERS = 5;
    private static final int NODES_PER_MIB = (1 << 20) / 32;

    private Scaling() {}

    private static void require(boolean isRight) {
        if (!isRight) {
            throw new AssertionError("a wrong sum");
        }
    }

    private static void loadClasses(int count, boolean sharesLoader) throws ReflectiveOperationException {
        Generated template = new Generated("Scaler");
        Generated.Loader shared = new Generated.Loader();
        List<Scaler> scalers = new ArrayList<>();
        long sum = 0;
        for (int number = 1; number <= count; number++) {
            Class<?> type = sharesLoader ? shared.define(template.bytes(number)) : template.inOwnLoader(number);
            Scaler scaler = (Scaler) type.getConstructor().newInstance();
            scalers.add(scaler);
            sum += scaler.scale(2);
        }
        require(sum == (long) count * (count + 1));
        Reference.reachabilityFence(scalers);
    }

    private static Node newTree(int nodes) {
        if (nodes == 0) {
            return null;
        }
        int left = (nodes - 1) / 2;
        return new Node(newTree(left), newTree(nodes - 1 - left), nodes, 1 - nodes);
    }

    private static long sumOf(Node node) {
        return node == null ? 0 : node.value() + node.check() + sumOf(node.left()) + sumOf(node.right());
    }

    /** Builds trees of a MiB each, and then replaces each several times, so that old objects die too. */
    private static void keepHeapLive(int mebibytes) {
        Node[] trees = new Node[mebibytes];
        for (int i = 0; i < HEAP_TURNOVERS * mebibytes; i++) {
            trees[i % mebibytes] = newTree(NODES_PER_MIB);
        }
        for (Node tree : trees) {
            require(sumOf(tree) == NODES_PER_MIB);
        }
    }

    /** What each child VM runs. */
    public static final class Child {
        private Child() {}

        public static void main(String[] args) throws Exception {
            Job job = Job.valueOf(args[0]);
            int size = Integer.parseInt(args[1]);
            if (job == Job.LIVE_HEAP) {
                keepHeapLive(size);
            } else {
                loadClasses(size, job == Job.ONE_LOADER);
            }
            System.out.println(ProcessUsage.userMilliseconds());
            System.out.println(ProcessUsage.kernelMilliseconds());
            System.out.println(ProcessUsage.peakResidentKiB());
        }
    }

    /** Both sizes get a heap limit of twice what they keep, or else how much garbage lies about is left to chance. */
    private static Cost runOnce(String launcher, Job job, int size) throws IOException, InterruptedException {
        String heap = job == Job.LIVE_HEAP ? "-Xmx" + 2 * size + "m" : "-Xmx1g";
        String classPath = System.getProperty("java.class.path");
        List<String> command = List.of(launcher, heap, "-cp", classPath, Child.class.getName(), job.name(), "" + size);
        Process child = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String[] figures = new String(child.getInputStream().readAllBytes()).strip().split("\n");
        if (child.waitFor() != 0) {
            throw new IOException(job + " failed at " + size);
        }
        return new Cost(Long.parseLong(figures[0]), Long.parseLong(figures[1]), Long.parseLong(figures[2]));
    }

    private static Cost measure(String launcher, Job job, int size) throws IOException, InterruptedException {
        Cost least = runOnce(launcher, job, size);
        for (int run = 1; run < RUNS; run++) {
            least = least.least(runOnce(launcher, job, size));
        }
        System.out.printf("%-12s %6d %-7s %6d ms user %6d ms kernel %5d MiB%n",
                job, size, job.unit, least.user(), least.kernel(), least.kiB() >> 10);
        return least;
    }

    private static boolean scales(String launcher, Job job) throws IOException, InterruptedException {
        Cost small = measure(launcher, job, job.small);
        Cost large = measure(launcher, job, job.large);
        double time = (double) large.user() / small.user();
        double withKernel = (double) (large.user() + large.kernel()) / (small.user() + small.kernel());
        double memory = (double) large.kiB() / small.kiB();
        boolean isFine = time <= ALLOWED_RATIO && memory <= ALLOWED_RATIO;
        System.out.printf("%-12s time x%.1f (x%.1f with the kernel's), memory x%.1f%s%n",
                job, time, withKernel, memory, isFine ? "" : ": TOO STEEP");
        return isFine;
    }

    public static void main(String[] args) throws Exception {
        List<String> wanted = List.of(args).subList(1, args.length);
        boolean allScale = true;
        for (Job job : wanted.isEmpty() ? List.of(Job.values()) : wanted.stream().map(Job::valueOf).toList()) {
            allScale &= scales(args[0], job);
        }
        System.exit(allScale ? 0 : 1);
    }
}
