package jit;

import java.util.concurrent.locks.ReentrantLock;

/** Errors and slow paths at places that the compiler has chosen, where the program has a handler or holds a lock. */
public class LateFailures {
    static final class Link {
        Link next;
    }

    private static final RuntimeException FAILURE = new RuntimeException();
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static Link chain;
    private static Link kept;
    private static int entered;
    private static int left;

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "throwing" -> allocateWhileThrowing();
            case "monitor" -> exhaustHeap(true);
            case "lock" -> exhaustHeap(false);
            case "loop" -> enterLoopsOnAFullStack();
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** The object is real on one way into the handler, so it has to be made on the other too. */
    private static Link catchBothWays(int turn) {
        Link link = new Link();
        try {
            if (turn % 4 == 0) {
                kept = link;
                throw FAILURE;
            }
            throw FAILURE;
        } catch (RuntimeException expected) {
            return link;
        }
    }

    private static void allocateWhileThrowing() {
        int missed = 0;
        for (int turn = 0; turn < 400_000; turn++) {
            try {
                kept = catchBothWays(turn);
            } catch (RuntimeException escaped) {
                missed++;
            }
        }
        System.out.println("missed handlers: " + missed);
    }

    private static void addUnderMonitor() {
        Link link = new Link();
        synchronized (MONITOR) {
            link.next = chain;
            chain = link;
        }
    }

    private static void addUnderLock() {
        Link link = new Link();
        lock();
        try {
            link.next = chain;
            chain = link;
        } finally {
            LOCK.unlock();
        }
    }

    private static void lock() {
        LOCK.lock();
    }

    private static void exhaustHeap(boolean usesMonitor) {
        try {
            while (true) {
                if (usesMonitor) {
                    addUnderMonitor();
                } else {
                    addUnderLock();
                }
            }
        } catch (OutOfMemoryError expected) {
            chain = null;
        }
        System.out.println("still locked: " + (Thread.holdsLock(MONITOR) || LOCK.isLocked()));
    }

    private static void pause() {}

    /** Makes a call, so that its code checks the stack. */
    private static void loopAndCleanUp(int turns) {
        entered++;
        try {
            for (int turn = 0; turn < turns; turn++) {
                if (turn % 1000 == 999) {
                    pause();
                }
            }
        } finally {
            left++;
        }
    }

    private static void descend() {
        try {
            descend();
        } catch (StackOverflowError full) {
            loopAndCleanUp(5000);
        }
    }

    private static void enterLoopsOnAFullStack() {
        loopAndCleanUp(5000);
        descend();
        System.out.println("missed handlers: " + (entered - left));
    }
}
