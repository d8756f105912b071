package threads;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Stops and suspends threads in each of the states that they can be in. */
@SuppressWarnings({"deprecation", "removal"})
public class Stopping {
    private static final Object LOCK = new Object();
    private static volatile long turns;
    private static volatile boolean mayEnd;
    private static boolean isInTry;

    interface Work {
        void run() throws InterruptedException;
    }

    public static void main(String[] args) throws Exception {
        stopWhile("spinning", Stopping::spin);
        stopWhile("sleeping", () -> Thread.sleep(Long.MAX_VALUE));
        stopWhile("parked", LockSupport::park);
        stopWhile("waiting", () -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        });
        stopInLoop("block", Stopping::spinInBlock);
        stopInLoop("method", Stopping::spinInMethod);
        stopInLoop("try", Stopping::spinInTry);
        stopBeforeStart();
        suspend();
        try {
            Thread.currentThread().stop();
        } catch (ThreadDeath death) {
            System.out.println("itself");
        }
    }

    private static void spin() {
        while (true) {
            turns++;
        }
    }

    private static void stopWhile(String state, Work work) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                started.countDown();
                work.run();
            } catch (ThreadDeath death) {
                System.out.println(state);
            } catch (InterruptedException e) {
                System.out.println("only interrupted");
            }
        });
        thread.start();
        started.await();
        Thread.sleep(50);
        thread.stop();
        thread.join();
    }

    /** The loop must go on while the exception waits for its end, and no handler around it may be skipped. */
    private static void stopInLoop(String state, Runnable loop) throws InterruptedException {
        mayEnd = false;
        Thread thread = new Thread(() -> {
            try {
                loop.run();
                Thread.sleep(Long.MAX_VALUE);
            } catch (ThreadDeath death) {
                System.out.println(Thread.holdsLock(Stopping.class) || isInTry ? "skipped a handler" : state);
            } catch (InterruptedException e) {
                System.out.println("only interrupted");
            }
        });
        thread.start();
        awaitTurn();
        Thread.sleep(20);
        thread.stop();
        Thread.sleep(20);
        mayEnd = true;
        thread.join();
    }

    private static void spinInBlock() {
        synchronized (Stopping.class) {
            while (!mayEnd) {
                turns++;
            }
        }
    }

    /** A test of a local cannot throw, unlike one of a field. */
    private static synchronized void spinInMethod() {
        boolean isOver = false;
        while (!isOver) {
            turns++;
            isOver = mayEnd;
        }
    }

    private static void spinInTry() {
        isInTry = true;
        try {
            boolean isOver = false;
            while (!isOver) {
                turns++;
                isOver = mayEnd;
            }
        } finally {
            isInTry = false;
        }
    }

    private static void stopBeforeStart() throws InterruptedException {
        Thread thread = new Thread(() -> System.out.println("ran"));
        thread.stop();
        thread.start();
        thread.join();
    }

    private static void suspend() throws InterruptedException {
        Thread thread = new Thread(Stopping::spin);
        thread.start();
        awaitTurn();
        thread.suspend();
        long seen = turns;
        System.gc();
        Thread.sleep(20);
        boolean isShown = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended();
        System.out.println(turns == seen && isShown ? "suspended" : "still running");
        thread.resume();
        awaitTurn();
        thread.stop();
        thread.join();
    }

    private static void awaitTurn() {
        long seen = turns;
        while (turns == seen) {
            Thread.yield();
        }
    }
}
