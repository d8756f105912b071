package threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Small meetings of threads. Each method reports what it saw. */
public class Meetings {
    interface Task {
        void run() throws InterruptedException;
    }

    static volatile boolean done;
    static volatile String outcome;
    static int counter;

    static Thread start(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
                outcome = "returned " + Thread.interrupted();
            } catch (InterruptedException interruption) {
                outcome = "threw " + Thread.interrupted();
            }
        });
        thread.start();
        return thread;
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static String countUnderContention() throws InterruptedException {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(start(() -> {
                for (int step = 1; step <= 20_000; step++) {
                    synchronized (lock) {
                        int seen = counter;
                        if (step % 5000 == 0) {
                            System.gc();
                        }
                        counter = seen + 1;
                    }
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return String.valueOf(counter);
    }

    static String countUnderALock() throws InterruptedException {
        Lock lock = new ReentrantLock();
        int[] count = {0};
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(start(() -> {
                for (int step = 1; step <= 20_000; step++) {
                    lock.lock();
                    if (++count[0] % 5000 == 0) {
                        System.gc();
                    }
                    lock.unlock();
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return String.valueOf(count[0]);
    }

    static String interrupt(Task task, Thread.State state) throws InterruptedException {
        Thread thread = start(task);
        awaitState(thread, state);
        thread.interrupt();
        thread.join();
        return outcome;
    }

    static void waitOn(Object lock) throws InterruptedException {
        synchronized (lock) {
            lock.wait();
        }
    }

    static String interruptEachWayOfWaiting() throws InterruptedException {
        return String.join(", ",
            interrupt(() -> Thread.sleep(Long.MAX_VALUE), Thread.State.TIMED_WAITING),
            interrupt(() -> waitOn(new Object()), Thread.State.WAITING),
            interrupt(LockSupport::park, Thread.State.WAITING));
    }

    static String notifyOneOfTwo() throws InterruptedException {
        Object lock = new Object();
        Thread first = start(() -> waitOn(lock));
        awaitState(first, Thread.State.WAITING);
        Thread second = start(() -> waitOn(lock));
        awaitState(second, Thread.State.WAITING);
        System.gc();
        String states;
        synchronized (lock) {
            lock.notify();
            first.interrupt();
            states = first.getState() + " " + second.getState();
        }
        first.join();
        String result = states + ", " + outcome;
        second.interrupt();
        second.join();
        return result;
    }

    static String collectWhileAnotherSpins() throws InterruptedException {
        Thread spinner = start(() -> {
            while (!done) {}
        });
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        done = true;
        spinner.join();
        return spinner.getState() + " " + spinner.isAlive();
    }

    static int descend(int depth) {
        try {
            return descend(depth + 1);
        } catch (StackOverflowError overflow) {
            return depth;
        }
    }

    static int depthWithStack(long size) throws InterruptedException {
        int[] depth = new int[1];
        Thread thread = new Thread(null, () -> depth[0] = descend(0), "deep", size);
        thread.start();
        thread.join();
        return depth[0];
    }
}
