import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Mutual exclusion, waiting, interruption, thread states and safepoints. */
public class Threads {
    static final int WORKERS = 4;
    static final int ROUNDS = 5000;
    static final int HANDOVERS = 200;

    static class Mailbox {
        private Integer letter;

        synchronized void put(int value) throws InterruptedException {
            while (letter != null) {
                wait();
            }
            letter = value;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (letter == null) {
                wait();
            }
            int value = letter;
            letter = null;
            notifyAll();
            return value;
        }
    }

    static int underMonitor;
    static int underLock;
    static volatile boolean stop;

    static Thread start(List<String> failures, Report.Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable e) {
                failures.add(e.getClass().getSimpleName());
            }
        });
        thread.start();
        return thread;
    }

    static Thread start(Report.Action action) {
        return start(List.of(), action);
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static Object contendedCounters() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        AtomicLong atomic = new AtomicLong();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            workers.add(start(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    synchronized (atomic) {
                        underMonitor++;
                    }
                    lock.lock();
                    underLock++;
                    lock.unlock();
                    atomic.incrementAndGet();
                }
            }));
        }
        for (Thread worker : workers) {
            worker.join();
        }
        return List.of(underMonitor, underLock, atomic);
    }

    static int handOver() throws InterruptedException {
        Mailbox mailbox = new Mailbox();
        start(() -> {
            for (int i = 1; i <= HANDOVERS; i++) {
                mailbox.put(i);
            }
        });
        int sum = 0;
        for (int i = 0; i < HANDOVERS; i++) {
            sum += mailbox.take();
        }
        return sum;
    }

    /** Holds more locks than a thread's lock stack has room for, and keeps each one's hash. */
    static boolean nestLocks(int depth, Object outermost) throws InterruptedException {
        Object lock = new Object();
        int hash = lock.hashCode();
        synchronized (lock) {
            synchronized (outermost) {
                if (depth == 0) {
                    outermost.wait(1);
                    return Thread.holdsLock(outermost);
                }
                return nestLocks(depth - 1, outermost) && Thread.holdsLock(lock) && lock.hashCode() == hash;
            }
        }
    }

    static Object interrupt(Thread.State state, Report.Action blocking) throws InterruptedException {
        List<String> failures = new ArrayList<>();
        Thread thread = start(failures, blocking);
        awaitState(thread, state);
        thread.interrupt();
        thread.join();
        return failures + " " + thread.getState();
    }

    static boolean blockedOnEntry() throws InterruptedException {
        Mailbox mailbox = new Mailbox();
        Thread sender;
        synchronized (mailbox) {
            sender = start(() -> mailbox.put(1));
            awaitState(sender, Thread.State.BLOCKED);
        }
        return mailbox.take() == 1;
    }

    static boolean collectsBesideASpinningThread() throws InterruptedException {
        Thread spinner = start(() -> {
            while (!stop) {
                // Nothing but the loop's own poll lets a safepoint begin.
            }
        });
        Thread.sleep(10);
        System.gc();
        stop = true;
        spinner.join();
        return !spinner.isAlive();
    }

    public static void main(String[] args) {
        Report.once("counters", Threads::contendedCounters);
        Report.once("hand-over", Threads::handOver);
        Report.repeat("nested locks", () -> nestLocks(40, new Object()));
        Report.repeat("interrupted wait", () -> interrupt(Thread.State.WAITING, () -> new Mailbox().take()));
        Report.repeat("interrupted sleep", () -> interrupt(Thread.State.TIMED_WAITING, () -> Thread.sleep(100_000)));
        Report.repeat("interrupted park", () -> interrupt(Thread.State.WAITING, () -> {
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
        }));
        Report.repeat("blocked", Threads::blockedOnEntry);
        Report.once("safepoint", Threads::collectsBesideASpinningThread);

        Thread main = Thread.currentThread();
        start(() -> {
            main.join();
            System.out.println("the VM waits for a thread that outlives main");
        });
    }
}
