package tooling;

import static tooling.Checks.await;
import static tooling.Checks.check;
import static tooling.Checks.checkEqual;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class ThreadBeans {
    static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object kept;

    static class Outer {}

    static class Inner {}

    static class Awaited {}

    public static void main(String[] args) throws Exception {
        countsThreads();
        countsAllocatedBytes();
        measuresCpuTime();
        placesMonitorsInTheirFrames();
        timesBlocking();
        findsDeadlocks();
    }

    static Thread start(Checks.Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static ThreadInfo dump(Thread thread) {
        return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
    }

    static void countsThreads() throws Exception {
        int live = BEAN.getThreadCount();
        int daemons = BEAN.getDaemonThreadCount();
        long started = BEAN.getTotalStartedThreadCount();
        checkEqual(live, BEAN.getAllThreadIds().length);
        checkEqual(live, BEAN.dumpAllThreads(true, true).length);
        checkEqual(live - 1, daemons);

        CountDownLatch end = new CountDownLatch(1);
        Thread extra = start(end::await);
        checkEqual(daemons + 1, BEAN.getDaemonThreadCount());
        end.countDown();
        extra.join();
        checkEqual(live, BEAN.getThreadCount());
        checkEqual(live + 1, BEAN.getPeakThreadCount());
        checkEqual(started + 1, BEAN.getTotalStartedThreadCount());
        BEAN.resetPeakThreadCount();
        checkEqual(live, BEAN.getPeakThreadCount());
        checkEqual(null, BEAN.getThreadInfo(extra.getId()));
        checkEqual(-1L, BEAN.getThreadCpuTime(extra.getId()));
        checkEqual(-1L, BEAN.getThreadAllocatedBytes(extra.getId()));
    }

    static long bytesOfArrays(int count, int length) {
        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < count; i++) {
            kept = new byte[length];
        }
        return BEAN.getCurrentThreadAllocatedBytes() - before;
    }

    /** From buffers, beside them, in the old space, and across collections. */
    static void countsAllocatedBytes() throws Exception {
        int header = 16;
        bytesOfArrays(1, 0);
        for (int[] batch : new int[][] {{1, 8}, {20_000, 400}, {100, 40_000}, {2, 8_000_000}}) {
            checkEqual((long) batch[0] * (header + batch[1]), bytesOfArrays(batch[0], batch[1]));
        }
        int large = 1_000_000;
        Thread other = start(() -> {
            kept = new byte[large];
            Thread.sleep(Long.MAX_VALUE);
        });
        await(() -> other.getState() == Thread.State.TIMED_WAITING);
        checkEqual(1L, BEAN.getThreadAllocatedBytes(new long[] {other.getId()})[0] / large);
    }

    static void measuresCpuTime() throws Exception {
        long enough = 30_000_000;
        long before = BEAN.getCurrentThreadUserTime();
        Thread idle = start(() -> Thread.sleep(Long.MAX_VALUE));
        while (BEAN.getCurrentThreadUserTime() - before < enough) {
            kept = Arrays.hashCode(new int[1000]);
        }
        check(BEAN.getCurrentThreadCpuTime() >= enough / 2, "this thread has worked");
        check(BEAN.getThreadCpuTime(idle.getId()) < BEAN.getCurrentThreadCpuTime(), "the other has not");
    }

    static synchronized void lockClass(Outer outer, Inner inner, Awaited awaited) throws InterruptedException {
        lockOuter(outer, inner, awaited);
    }

    static void lockOuter(Outer outer, Inner inner, Awaited awaited) throws InterruptedException {
        synchronized (outer) {
            lockInner(inner, awaited);
            kept = inner;
        }
    }

    static void lockInner(Inner inner, Awaited awaited) throws InterruptedException {
        synchronized (inner) {
            synchronized (awaited) {
                awaited.wait();
            }
        }
    }

    static String describe(MonitorInfo monitor) {
        StackTraceElement frame = monitor.getLockedStackFrame();
        return monitor.getClassName() + " in " + (frame == null ? "?" : frame.getMethodName());
    }

    static void placesMonitorsInTheirFrames() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread holder = start(() -> {
            lock.lock();
            lockClass(new Outer(), new Inner(), new Awaited());
        });
        await(() -> holder.getState() == Thread.State.WAITING);
        ThreadInfo info = dump(holder);
        checkEqual(Awaited.class.getName(), info.getLockInfo().getClassName());
        checkEqual(null, info.getLockOwnerName());
        checkEqual(1L, info.getWaitedCount());
        checkEqual(
                List.of(
                        "tooling.ThreadBeans$Inner in lockInner",
                        "tooling.ThreadBeans$Outer in lockOuter",
                        "java.lang.Class in lockClass"),
                Arrays.stream(info.getLockedMonitors()).map(ThreadBeans::describe).toList());
        checkEqual(1, info.getLockedSynchronizers().length);
        checkEqual(2, BEAN.getThreadInfo(holder.getId(), 2).getStackTrace().length);
        checkEqual(0, BEAN.getThreadInfo(holder.getId()).getStackTrace().length);
        kept = lock;
    }

    static void timesBlocking() throws Exception {
        long pause = 20;
        Object lock = new Object();
        checkEqual(-1L, dump(Thread.currentThread()).getBlockedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        Thread blocked;
        synchronized (lock) {
            blocked = start(() -> {
                synchronized (lock) {
                    while (true) {
                        LockSupport.park();
                    }
                }
            });
            await(() -> blocked.getState() == Thread.State.BLOCKED);
            checkEqual(Thread.currentThread().getId(), dump(blocked).getLockOwnerId());
            Thread.sleep(pause);
        }
        await(() -> blocked.getState() == Thread.State.WAITING);
        checkEqual(1L, dump(blocked).getBlockedCount());
        check(dump(blocked).getBlockedTime() >= pause - 1, dump(blocked).getBlockedTime());
    }

    /** One cycle through a monitor and a synchronizer, and a thread that only waits behind it. */
    static void findsDeadlocks() throws Exception {
        checkEqual(null, BEAN.findDeadlockedThreads());
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch hasMonitor = new CountDownLatch(1);
        Thread first = start(() -> {
            synchronized (monitor) {
                hasMonitor.countDown();
                await(lock::isLocked);
                lock.lock();
            }
        });
        hasMonitor.await();
        Thread second = start(() -> {
            lock.lock();
            synchronized (monitor) {
                kept = null;
            }
        });
        await(() -> BEAN.findDeadlockedThreads() != null);
        Thread bystander = start(lock::lock);
        await(() -> bystander.getState() == Thread.State.WAITING);

        checkEqual(
                List.of(first.getId(), second.getId()),
                Arrays.stream(BEAN.findDeadlockedThreads()).sorted().boxed().toList());
        checkEqual(null, BEAN.findMonitorDeadlockedThreads());
        checkEqual(second.getName(), dump(first).getLockOwnerName());
        checkEqual(first.getName(), dump(second).getLockOwnerName());
    }
}
