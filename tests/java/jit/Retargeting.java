package jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;

/** A handle calls itself once, and then a call site whose target keeps changing. */
public class Retargeting {
    private static final int ROUNDS = 400_000;
    private static final int PERIOD = 10_000;
    private static final MethodType STEP = MethodType.methodType(int.class, int.class);

    static int up(int value) {
        return value + 1;
    }

    static int down(int value) {
        return value - 1;
    }

    static boolean isPositive(int value) {
        return value > 0;
    }

    public static void main(String[] arguments) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle up = lookup.findStatic(Retargeting.class, "up", STEP);
        MethodHandle down = lookup.findStatic(Retargeting.class, "down", STEP);
        MethodHandle test = lookup.findStatic(Retargeting.class, "isPositive", STEP.changeReturnType(boolean.class));
        MutableCallSite self = new MutableCallSite(STEP);
        MutableCallSite changing = new MutableCallSite(STEP);
        MethodHandle again = MethodHandles.filterArguments(self.dynamicInvoker(), 0, down);
        MethodHandle handle = MethodHandles.guardWithTest(test, again, changing.dynamicInvoker());
        self.setTarget(handle);
        int sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            if (round % PERIOD == 0) {
                changing.setTarget(round / PERIOD % 2 == 0 ? up : down);
            }
            sum += (int) handle.invokeExact(1);
        }
        System.out.println("checksum " + sum);
    }
}
