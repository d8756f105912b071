import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/** What the compiler takes for constant, and a program may change all the same. */
public class CallSites {
    private static final int CALLS = 300;
    private static final int TARGETS = 12;

    private static final CallSite MUTABLE = new MutableCallSite(adding(0));
    private static final CallSite VOLATILE = new VolatileCallSite(adding(0));
    private static final MethodHandle ONLY_MUTABLE = MUTABLE.dynamicInvoker();
    private static final MethodHandle BOTH = MethodHandles.filterReturnValue(ONLY_MUTABLE, VOLATILE.dynamicInvoker());
    private static final MethodHandle BY_SIGN = MethodHandles.guardWithTest(
            find("isNegative", boolean.class, int.class), adding(-1000), adding(1));
    private static final SwitchPoint VALID = new SwitchPoint();
    private static final MethodHandle IS_VALID = VALID.guardWithTest(
            MethodHandles.constant(boolean.class, true), MethodHandles.constant(boolean.class, false));
    private static final AtomicLongFieldUpdater<CallSites> TOTAL =
            AtomicLongFieldUpdater.newUpdater(CallSites.class, "total");

    private volatile long total;

    static int add(int a, int b) {
        return a + b;
    }

    static boolean isNegative(int value) {
        return value < 0;
    }

    static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(CallSites.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle adding(int addend) {
        return MethodHandles.insertArguments(find("add", int.class, int.class, int.class), 0, addend);
    }

    /** More often than the compiler is willing to guess again. */
    static long retargetInLoop() throws Throwable {
        long hash = 0;
        for (int i = 0; i < CALLS * TARGETS; i++) {
            if (i % CALLS == 0) {
                (i % (2 * CALLS) == 0 ? MUTABLE : VOLATILE).setTarget(adding(i));
            }
            hash = 31 * hash + (int) BOTH.invokeExact(i);
        }
        return hash;
    }

    static long takeOtherWayLate() throws Throwable {
        long sum = 0;
        for (int i = CALLS * TARGETS; i > -3; i--) {
            sum += (int) BY_SIGN.invokeExact(i);
        }
        return sum;
    }

    static boolean endLoopFromAnotherThread() throws Throwable {
        Thread invalidator = new Thread(() -> {
            LockSupport.parkNanos(50_000_000);
            SwitchPoint.invalidateAll(new SwitchPoint[] {VALID});
        });
        invalidator.start();
        while ((boolean) IS_VALID.invokeExact()) {
            continue;
        }
        invalidator.join();
        return VALID.hasBeenInvalidated();
    }

    static WeakReference<Object> bindNewArray() {
        int[] elements = new int[5];
        MUTABLE.setTarget(MethodHandles.arrayElementGetter(int[].class).bindTo(elements));
        return new WeakReference<>(elements);
    }

    static int callMutable(int index) throws Throwable {
        return (int) ONLY_MUTABLE.invokeExact(index);
    }

    /** The code that knows the old target does not run again. */
    static boolean forgetsOldTarget() throws Throwable {
        WeakReference<Object> bound = bindNewArray();
        for (int i = 0; i < CALLS * TARGETS * 2; i++) {
            callMutable(i % 5);
        }
        System.gc();
        boolean wasKept = bound.get() != null && callMutable(0) == 0;
        MUTABLE.setTarget(adding(0));
        System.gc();
        return wasKept && bound.get() == null;
    }

    static long update(CallSites counter) {
        return TOTAL.addAndGet(counter, 1L << 33);
    }

    public static void main(String[] args) {
        Report.once("retargeted", CallSites::retargetInLoop);
        Report.once("other way", CallSites::takeOtherWayLate);
        Report.once("invalidated", CallSites::endLoopFromAnotherThread);
        Report.once("old target collected", CallSites::forgetsOldTarget);
        Report.repeat("updater", () -> update(new CallSites()));
        Report.repeat("updater of null", () -> update(null));
    }
}
