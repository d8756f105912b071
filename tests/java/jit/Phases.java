package jit;

import java.util.function.IntUnaryOperator;

/** A hot method that later meets a new receiver class, or a class that was not loaded. */
public final class Phases {
    private static final int CALLS = 20_000;

    static final class Late {
        static int value = 3;
    }

    static int apply(IntUnaryOperator operator, int x) {
        return operator.applyAsInt(x);
    }

    static int read(boolean isLate) {
        return isLate ? Late.value : 1;
    }

    public static void main(String[] args) {
        IntUnaryOperator early = x -> x + 1;
        IntUnaryOperator late = args[0].equals("receiver") ? x -> x + 3 : early;
        boolean readsLate = args[0].equals("class");
        int sum = 0;
        for (int i = 0; i < 2 * CALLS; i++) {
            sum = apply(i < CALLS ? early : late, sum) + read(i >= CALLS && readsLate);
        }
        System.out.println(sum);
    }
}
