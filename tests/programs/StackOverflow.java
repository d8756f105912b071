/** Running out of stack is an ordinary error: it can be caught, it releases locks, and it can happen again. */
public class StackOverflow {
    interface Step {
        long next(long depth);
    }

    static final Object LOCK = new Object();
    static int entered;
    static int left;

    static int direct(int depth) {
        return direct(depth + 1) + 1;
    }

    static double wide(long a, double b, long c, double d, Object e, int f, long g, double h) {
        return wide(c, d, g, h, e, f + 1, a, b) + a + b + c + d + f + g + h;
    }

    static void locking() {
        synchronized (LOCK) {
            locking();
        }
    }

    static void counting() {
        entered++;
        try {
            counting();
        } finally {
            left++;
        }
    }

    static boolean overflows(Runnable recursion) {
        try {
            recursion.run();
            return false;
        } catch (StackOverflowError e) {
            return e.getStackTrace().length == 1024 && e.getMessage() == null;
        }
    }

    static int depthOnThread(long stackSize) throws InterruptedException {
        entered = 0;
        Thread thread = new Thread(null, () -> overflows(StackOverflow::counting), "deep", stackSize);
        thread.start();
        thread.join();
        return entered;
    }

    public static void main(String[] args) {
        Step step = new Step() {
            @Override
            public long next(long depth) {
                Step self = this;
                return self.next(depth + 1) + depth;
            }
        };
        Report.repeat("static", () -> overflows(() -> direct(0)));
        Report.once("interface", () -> overflows(() -> step.next(0)));
        Report.once("large frames", () -> overflows(() -> wide(1, 2, 3, 4, LOCK, 5, 6, 7)));
        Report.once("locks are released", () -> overflows(StackOverflow::locking) && !Thread.holdsLock(LOCK));
        Report.once("finally blocks run", () -> overflows(StackOverflow::counting) && entered == left);
        Report.once("a larger stack goes deeper", () -> depthOnThread(256 << 10) * 2 < depthOnThread(4 << 20));
    }
}
