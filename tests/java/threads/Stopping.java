package threads;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Stops and suspends threads in each of the states that they can be in. */
@SuppressWarnings({"deprecation", "removal"})
public class Stopping {
    private static final Object LOCK = new Object();
    private static volatile long turns;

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
