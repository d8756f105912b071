package jit;

import java.util.concurrent.atomic.AtomicLong;

/** Programs that move between the tiers in different ways. The argument names one; it prints "result" and a number. */
public class Tiers {
    static final int[] ONES = {1, 1, 1, 1, 1, 1, 1, 1};

    static long oneLoop() {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += ONES[(int) sum % 8];
        }
        return sum;
    }

    static long nestedLoops() {
        long sum = 0;
        for (int row = 0; row < 10_000; row++) {
            for (int column = 0; column < 100; column++) {
                sum += ONES[column & 7];
            }
        }
        return sum;
    }

    static int count(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) {
            sum += ONES[i & 7];
        }
        return sum;
    }

    /** The last call's loop is a long one, in a copy that the baseline has inlined. */
    static long inlinedLoop() {
        long sum = 0;
        for (int i = 0; i <= 10_000; i++) {
            sum += count(i / 10_000 * 1_000_000);
        }
        return sum;
    }

    static long busyMethod() {
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += count(1000);
        }
        return sum;
    }

    static class Base {
        boolean stops() {
            return false;
        }
    }

    static class Stopper extends Base {
        @Override
        boolean stops() {
            return true;
        }

        static Base make() {
            return new Stopper();
        }
    }

    static volatile Base signal = new Base();
    static final AtomicLong TURNS = new AtomicLong();

    static void awaitSignal() {
        while (!signal.stops()) {
            synchronized (TURNS) {
                TURNS.incrementAndGet();
            }
        }
    }

    /** Threads that run the same optimized loop when another loads a class. */
    static long threads() throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(Tiers::awaitSignal);
            threads[i].start();
            for (long goal = TURNS.get() + 3_000_000; TURNS.get() < goal; ) {
                Thread.sleep(1);
            }
        }
        // Between the load and the store, the loop must not run long enough to get a second version.
        synchronized (TURNS) {
            signal = Stopper.make();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return threads.length;
    }

    static int pick(int key) {
        return switch (key) {
            case 0 -> 1;
            case 1 -> 2;
            case 2 -> 3;
            case 3 -> 4;
            case 4 -> 5;
            case 5 -> 6;
            case 6 -> 7;
            case 7 -> 8;
            case 8 -> 9;
            case 9 -> 10;
            default -> 0;
        };
    }

    /** Each phase takes a way that none before it has. */
    static long phases() {
        long sum = 0;
        for (int i = 0; i < 2_000_000; i++) {
            sum += pick(i / 200_000);
        }
        return sum;
    }

    static final class Chain {
        Chain next;
        long[] padding = new long[16];
    }

    static Chain hoard;

    static final class Tally {
        int links;
    }

    /** The handler has never run, and needs an object that has been removed, when the heap is full. */
    static int grow(int limit) {
        Tally tally = new Tally();
        try {
            while (tally.links < limit) {
                Chain link = new Chain();
                link.next = hoard;
                hoard = link;
                tally.links++;
            }
        } catch (OutOfMemoryError e) {
            hoard = null;
            return -Integer.signum(tally.links);
        }
        hoard = null;
        return tally.links;
    }

    static long fullHeap() {
        for (int i = 0; i < 20_000; i++) {
            grow(3);
        }
        return grow(Integer.MAX_VALUE);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        System.out.println("result " + Tiers.class.getDeclaredMethod(args[0]).invoke(null));
    }
}
