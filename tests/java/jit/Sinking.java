package jit;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Loads whose only use comes a little later, for tests that read the compiled code. */
public class Sinking {
    private static final Unsafe UNSAFE = findUnsafe();

    static Object made;

    int value;
    long isTaken;

    int pastStore(int sum) {
        int taken = value;
        isTaken = 1;
        return sum + taken;
    }

    int pastReleaseFence(int sum) {
        int taken = value;
        VarHandle.releaseFence();
        isTaken = 1;
        return sum + taken;
    }

    int pastReachabilityFence(long address, int sum) {
        int taken = UNSAFE.getInt(address);
        Reference.reachabilityFence(this);
        return sum + taken;
    }

    int pastReachabilityFenceAndAllocation(long address, int sum, int length) {
        int taken = UNSAFE.getInt(address);
        Reference.reachabilityFence(this);
        int[] array = new int[length];
        int total = sum + taken;
        made = array;
        return total;
    }

    /** Links every instruction above. */
    static void runAll() {
        Sinking sinking = new Sinking();
        long address = UNSAFE.allocateMemory(Integer.BYTES);
        sinking.pastStore(0);
        sinking.pastReleaseFence(0);
        sinking.pastReachabilityFence(address, 0);
        sinking.pastReachabilityFenceAndAllocation(address, 0, 1);
        UNSAFE.freeMemory(address);
    }

    private static Unsafe findUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
