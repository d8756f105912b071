import java.lang.StackWalker.Option;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.DomainCombiner;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** What a program can learn about a stack, whether its frames are interpreted, compiled or inlined. */
@SuppressWarnings("removal")
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() {
            this("custom");
        }

        Custom(String message) {
            super(message);
        }

        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Callee {
        static String caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass().getName();
        }
    }

    /** The frames above Report, with line numbers only for this file. */
    static List<String> describe(StackTraceElement[] trace) {
        List<String> lines = new ArrayList<>();
        for (StackTraceElement frame : trace) {
            if (frame.getClassName().equals("Report")) {
                break;
            }
            String name = frame.getMethodName().startsWith("lambda$") ? "lambda" : frame.getMethodName();
            String place = frame.getModuleName() == null ? "" + frame.getLineNumber() : frame.getModuleName();
            lines.add(name + ":" + (frame.isNativeMethod() ? "native" : place));
        }
        return lines;
    }

    static void trace(String label, Report.Action action) {
        Report.repeat(label, () -> {
            try {
                action.run();
                return "nothing was thrown";
            } catch (RuntimeException e) {
                return describe(e.getStackTrace());
            }
        });
    }

    static int leaf(int divisor) {
        return 1 / divisor;
    }

    static int middle(int divisor) {
        return leaf(divisor) + 1;
    }

    static Object atDepth(int depth, Report.Experiment experiment) throws Throwable {
        return depth == 0 ? experiment.run() : atDepth(depth - 1, experiment);
    }

    static long countOwnFrames() {
        return StackWalker.getInstance().walk(frames -> frames.filter(f -> f.getMethodName().equals("atDepth")).count());
    }

    static String newestFrame() {
        StackWalker.StackFrame frame = StackWalker.getInstance().walk(frames -> frames.findFirst()).orElseThrow();
        return frame + " " + frame.getDescriptor();
    }

    static void spinUntilReleased(CountDownLatch arrived, CountDownLatch released) {
        arrived.countDown();
        while (released.getCount() > 0) {
            Thread.yield();
        }
    }

    static boolean seesAnotherThread() throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        Thread other = new Thread(() -> spinUntilReleased(arrived, released));
        other.start();
        arrived.await();
        boolean seen = describe(other.getStackTrace()).toString().contains("spinUntilReleased");
        released.countDown();
        other.join();
        return seen && other.getStackTrace().length == 0;
    }

    /** The combiner can be found only in the context that was passed to doPrivileged. */
    static boolean seesPrivilegedContext() {
        DomainCombiner combiner = (current, assigned) -> current;
        AccessControlContext context = new AccessControlContext(AccessController.getContext(), combiner);
        PrivilegedAction<DomainCombiner> find = () -> AccessController.getContext().getDomainCombiner();
        return AccessController.doPrivileged(find, context) == combiner && AccessController.doPrivileged(find) == null;
    }

    public static void main(String[] args) {
        trace("small methods", () -> middle(0));
        trace("own constructors", () -> {
            throw new Custom();
        });
        trace("native method", () -> System.arraycopy(args, 0, args, 0, 1));
        trace("method handle", () -> MethodHandles.lookup()
                .findStatic(StackTraces.class, "middle", MethodType.methodType(int.class, int.class))
                .invoke(0));
        Report.repeat("longest trace", () -> atDepth(1500, () -> new Throwable().getStackTrace().length));
        Report.repeat("whole walk", () -> atDepth(200, StackTraces::countOwnFrames));
        Report.repeat("newest frame", StackTraces::newestFrame);
        Report.repeat("caller", () -> Callee.caller());
        Report.repeat("caller-sensitive through reflection", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        Report.repeat("another thread", StackTraces::seesAnotherThread);
        Report.repeat("privileged context", StackTraces::seesPrivilegedContext);
    }
}
