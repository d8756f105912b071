import java.util.Arrays;
import java.util.function.IntFunction;

/** Each experiment runs one way until it has been optimized, and then surprises its code. */
public class Deoptimization {
    static final int WARM_RUNS = 12_000;
    static final int SURPRISE = -1;

    static void surprise(String label, IntFunction<Object> experiment) {
        for (int run = 0; run < WARM_RUNS; run++) {
            experiment.apply(run);
        }
        Report.once(label, () -> experiment.apply(SURPRISE));
        Report.once(label + ", afterwards", () -> experiment.apply(7));
    }

    static int nullCheck(int[] array) {
        return array.length;
    }

    static int rangeCheck(int[] array, int index) {
        return array[index];
    }

    static int division(int divisor) {
        return 1000 / divisor;
    }

    static int cast(Object object) {
        return ((Number) object).intValue();
    }

    static class Unloaded {
        static int value = Integer.parseInt("42");
    }

    static int rarely(int run) {
        return run == SURPRISE ? Unloaded.value : run;
    }

    interface Shape {
        int corners();
    }

    record Triangle() implements Shape {
        public int corners() {
            return 3;
        }
    }

    record Square() implements Shape {
        public int corners() {
            return 4;
        }
    }

    static int corners(Shape shape) {
        return shape.corners();
    }

    static class Base {
        int value() {
            return 1;
        }
    }

    static class Derived extends Base {
        static {
            current = new Derived();
        }

        @Override
        int value() {
            return 100;
        }
    }

    static Base current = new Base();

    /** Its frame is further down the stack when the class is loaded. */
    static int aroundClassLoad(String className) {
        int before = current.value();
        try {
            Class.forName(className, true, Deoptimization.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
        return before + current.value();
    }

    /** More values of each kind than there are registers, across two inlined calls. */
    static Object manyValues(int run) {
        int a = run * 3, b = a ^ 5, c = b - 70_000, d = c * c, e = d >> 3, f = e + a, g = f | 9, h = ~g;
        long i = (long) h << 33, j = i - a, k = Long.MIN_VALUE, l = j * 31, m = l >>> 7, n = m + b;
        float o = run / 3f, p = -0f;
        double q = run * 0.1, r = q + o, s = Double.NEGATIVE_INFINITY;
        String t = "constant";
        Object u = null;
        if (middle(run, j, r) < 0) {
            return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u);
        }
        return a + b + c + d + e + f + g + h + i + j + l + m + n + o + q + r > 0;
    }

    static double middle(int run, long wide, double real) {
        return innermost(run) * (wide == real ? 2 : 1);
    }

    static int innermost(int run) {
        return run == SURPRISE ? -1 : 1;
    }

    static final class Pair {
        Object first;
        Object second;
        long wide;
        byte narrow;
    }

    static Object removedObjects(int run) {
        Pair shared = new Pair();
        shared.wide = (long) run << 40;
        shared.narrow = (byte) (run * 3);
        double[] reals = {run, 0.5};
        Pair outer = new Pair();
        outer.first = shared;
        outer.second = reals;
        Integer small = run % 100;
        Long large = run * 100_000L;
        if (run != SURPRISE) {
            return shared.wide + reals[1] + small + large > 0;
        }
        return Arrays.asList(outer.first == shared, shared.wide, shared.narrow, shared.first,
                Arrays.toString((double[]) outer.second), small == Integer.valueOf(-1), large);
    }

    static final Object SHARED_LOCK = new Object();

    static Object removedLocks(int run) {
        Object lock = new Object();
        boolean wasHeld = false;
        synchronized (lock) {
            synchronized (SHARED_LOCK) {
                synchronized (lock) {
                    if (run != SURPRISE) {
                        return false;
                    }
                }
                wasHeld = Thread.holdsLock(lock) && Thread.holdsLock(SHARED_LOCK);
            }
        }
        return Arrays.asList(wasHeld, Thread.holdsLock(lock), Thread.holdsLock(SHARED_LOCK));
    }

    static int thrower(int run) {
        if (run == SURPRISE) {
            throw new IllegalStateException();
        }
        return run;
    }

    static Object catcher(int run) {
        try {
            return thrower(run) > 0;
        } catch (IllegalStateException e) {
            return Arrays.stream(e.getStackTrace()).limit(2).map(StackTraceElement::getMethodName).toList();
        }
    }

    /** Deep enough that the frames below the one that deoptimizes are compiled too. */
    static long recurse(int depth, int run) {
        if (depth == 0) {
            return run == SURPRISE ? 1_000_000 : 1;
        }
        long below = recurse(depth - 1, run);
        return below > 1000 ? below + depth : below;
    }

    public static void main(String[] args) {
        // The baseline inlines the first experiment into its loop, where it does not get hot.
        surprise("nothing", run -> run);
        // An index of run >>> 31 is 1 for the surprise, and takes no branch.
        int[][] arrays = {{1, 2}, null};
        surprise("null", run -> nullCheck(arrays[run >>> 31]));
        surprise("range", run -> rangeCheck(arrays[0], run % 2));
        surprise("division", run -> division(run + 1));
        Object[] nullLast = {5, null};
        surprise("null behind a cast", run -> cast(nullLast[run >>> 31]));
        Object[] objects = {5, "six"};
        surprise("cast", run -> cast(objects[run >>> 31]));
        surprise("unloaded", Deoptimization::rarely);
        Shape[] shapes = {new Triangle(), new Square()};
        surprise("unseen class", run -> corners(shapes[run >>> 31]));
        String[] names = {"Deoptimization$Base", "Deoptimization$Derived"};
        surprise("class load", run -> aroundClassLoad(names[run >>> 31]));
        surprise("values", Deoptimization::manyValues);
        surprise("objects", Deoptimization::removedObjects);
        surprise("locks", Deoptimization::removedLocks);
        surprise("exception", Deoptimization::catcher);
        surprise("recursion", run -> recurse(12, run));
    }
}
