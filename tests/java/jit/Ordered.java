package jit;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/** One access of each kind that the memory model orders, for tests that read the compiled code. */
public class Ordered {
    static volatile long shared;

    volatile int flag;
    volatile double ratio;
    int plain;
    Object link;

    int readPlain() {
        return plain;
    }

    void writePlain(int value) {
        plain = value;
    }

    int readVolatile() {
        return flag;
    }

    void writeVolatile(int value) {
        flag = value;
    }

    double readVolatileDouble() {
        return ratio;
    }

    static void writeVolatileStatic(long value) {
        shared = value;
    }

    void publishInField() {
        link = new Ordered();
    }

    static void publishInArray(Object[] array, Object value) {
        array[0] = value;
    }

    synchronized void lock() {}

    static boolean compareAndSet(AtomicInteger number) {
        return number.compareAndSet(1, 2);
    }

    static void fullFence() {
        VarHandle.fullFence();
    }

    static void acquireFence() {
        VarHandle.acquireFence();
    }

    static void releaseFence() {
        VarHandle.releaseFence();
    }

    /** Links every instruction above. */
    static void runAll() {
        Ordered ordered = new Ordered();
        ordered.writePlain(ordered.readPlain());
        ordered.writeVolatile(ordered.readVolatile());
        writeVolatileStatic((long) ordered.readVolatileDouble());
        ordered.publishInField();
        publishInArray(new Object[1], ordered);
        ordered.lock();
        compareAndSet(new AtomicInteger());
        fullFence();
        acquireFence();
        releaseFence();
    }
}
