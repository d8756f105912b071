package width;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Starting threads, and threads that share a lock or a collection. */
public final class Threads {
    /** What each thread does in one run of a job. */
    private static final int STEPS = 20_000;
    private static final int HANDOVERS = 100;
    private static final int KEYS = 1024;

    private interface Step {
        void take(int thread, int index) throws InterruptedException;
    }

    private static final class Counter {
        private int count;

        int takeAll() {
            int all = count;
            count = 0;
            return all;
        }
    }

    private Threads() {}

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }

    /** Has each thread take its steps, and then asks for the result. */
    private static Job together(int threads, int steps, Step step, Job result) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, Threads::daemon);
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int thread = i;
            tasks.add(() -> {
                for (int index = 0; index < steps; index++) {
                    step.take(thread, index);
                }
                return null;
            });
        }
        return () -> {
            for (Future<Void> future : pool.invokeAll(tasks)) {
                future.get();
            }
            return result.run();
        };
    }

    public static Job start() {
        Counter counter = new Counter();
        return () -> {
            Thread thread = new Thread(() -> counter.count++);
            thread.start();
            thread.join();
            return counter.takeAll();
        };
    }

    public static Job monitor(int threads) {
        Counter counter = new Counter();
        Step increment = (thread, index) -> {
            synchronized (counter) {
                counter.count++;
            }
        };
        return together(threads, STEPS, increment, counter::takeAll);
    }

    public static Job waitAndNotify(int threads) {
        Counter turn = new Counter();
        Step takeTurn = (thread, index) -> {
            synchronized (turn) {
                while (turn.count % threads != thread) {
                    turn.wait();
                }
                turn.count++;
                turn.notifyAll();
            }
        };
        return together(threads, HANDOVERS, takeTurn, turn::takeAll);
    }

    public static Job reentrantLock(int threads) {
        Counter counter = new Counter();
        Lock lock = new ReentrantLock();
        Step increment = (thread, index) -> {
            lock.lock();
            try {
                counter.count++;
            } finally {
                lock.unlock();
            }
        };
        return together(threads, STEPS, increment, counter::takeAll);
    }

    public static Job hashMap(int threads) {
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        Job total = () -> {
            int sum = counts.values().stream().mapToInt(Integer::intValue).sum();
            counts.clear();
            return sum;
        };
        return together(threads, STEPS, (thread, index) -> counts.merge(index * 31 % KEYS, 1, Integer::sum), total);
    }

    public static Job linkedQueue(int threads) {
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        Step addAndRemove = (thread, index) -> {
            queue.add(index);
            queue.remove();
        };
        return together(threads, STEPS, addAndRemove, queue::size);
    }

    /** One producer and one consumer. */
    public static Job blockingQueue(int capacity) {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(capacity);
        Counter sum = new Counter();
        Step produceOrConsume = (thread, index) -> {
            if (thread == 0) {
                queue.put(index);
            } else {
                sum.count += queue.take();
            }
        };
        return together(2, STEPS, produceOrConsume, sum::takeAll);
    }
}
