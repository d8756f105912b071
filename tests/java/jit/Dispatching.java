package jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Makes one kind of call site hot, and prints a checksum. The site is in the method named by the argument. */
public class Dispatching {
    private static final int ROUNDS = 400;
    private static final int ITEMS = 240;

    static class Base {
        int inherited(int x) {
            return x + 1;
        }
    }

    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final MethodHandle APPLY;

    static {
        try {
            MethodType type = MethodType.methodType(int.class, int.class);
            APPLY = MethodHandles.lookup().findVirtual(IntUnaryOperator.class, "applyAsInt", type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static final MethodHandle LINKED = new MutableCallSite(APPLY).dynamicInvoker();
    private static final int[] WEIGHTS = {3, 5};

    record Twice(int addend) implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return 2 * x + addend;
        }
    }

    record Masked(int mask) implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return x & mask;
        }
    }

    record Shifted(int count) implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return x << count;
        }
    }

    /** It can throw, so it must never run for another class. */
    record Quotient(int divisor) implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return x / divisor;
        }
    }

    private static final IntUnaryOperator[] PURE = {new Twice(0), new Masked(6), new Shifted(3)};
    private static final IntUnaryOperator[] THROWING = {new Quotient(3), new Twice(0), new Masked(0)};
    private static final IntUnaryOperator[] MANY = {
        x -> x + 1, x -> x + 2, x -> x + 3, x -> x * 4, x -> x * 5, x -> x ^ 6,
        x -> x ^ 7, x -> x | 8, x -> x & 9, x -> x - 10, x -> x >> 1, x -> -x,
    };
    private static final Base[] HEIRS = {new Base(), new Base() {}, new Base() {}};

    static int site(IntUnaryOperator[] operators) {
        int sum = 0;
        for (int i = 0; i < operators.length; i++) {
            sum += operators[i].applyAsInt(i);
        }
        return sum;
    }

    static int hierarchy(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += HEIRS[i % HEIRS.length].inherited(i);
        }
        return sum;
    }

    static int helper(IntUnaryOperator operator, int x) {
        return operator.applyAsInt(x);
    }

    static int shared(IntUnaryOperator[] operators) {
        int sum = 0;
        for (int i = 0; i < operators.length; i++) {
            sum += helper(operators[i], i);
        }
        return sum;
    }

    static int handle(IntUnaryOperator[] operators) throws Throwable {
        int sum = 0;
        for (int i = 0; i < operators.length; i++) {
            sum += (int) APPLY.invokeExact(operators[i], i);
        }
        return sum;
    }

    static int linked(IntUnaryOperator[] operators) throws Throwable {
        int sum = 0;
        for (int i = 0; i < operators.length; i++) {
            sum += (int) LINKED.invokeExact(operators[i], i);
        }
        return sum;
    }

    static int weigh(int[] weights, int... values) {
        int sum = 0;
        for (int i = 0; i < weights.length; i++) {
            sum += weights[i] * values[i];
        }
        return sum;
    }

    static int varargs(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += weigh(WEIGHTS, i, sum);
        }
        return sum;
    }

    static int variable(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += (int) INTS.get(values, i);
        }
        return sum;
    }

    static int cast(Object[] objects) {
        int count = 0;
        for (Object object : objects) {
            count += object instanceof IntUnaryOperator ? 1 : 0;
        }
        return count;
    }

    private static IntUnaryOperator[] sequence(IntUnaryOperator[] pool, int kinds, Random random) {
        IntUnaryOperator[] operators = new IntUnaryOperator[ITEMS];
        java.util.Arrays.setAll(operators, i -> pool[random == null ? i % kinds : random.nextInt(kinds)]);
        return operators;
    }

    public static void main(String[] args) throws Throwable {
        Random random = new Random(1);
        for (int i = 0; i < ITEMS; i++) {
            helper(PURE[i % PURE.length], i);
        }
        int checksum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            checksum = 31 * checksum + switch (args[0]) {
                case "cyclic" -> site(sequence(PURE, 3, null));
                case "random" -> site(sequence(PURE, 3, random));
                case "throwing" -> site(sequence(THROWING, 3, random));
                case "many" -> site(sequence(MANY, MANY.length, null));
                case "hierarchy" -> hierarchy(ITEMS);
                case "shared" -> shared(sequence(PURE, 1, null)) + helper(PURE[round % PURE.length], round);
                case "handle" -> handle(sequence(PURE, 1, null));
                case "linked" -> linked(sequence(PURE, 1, null));
                case "varargs" -> varargs(ITEMS);
                case "variable" -> variable(new int[ITEMS]);
                default -> cast(sequence(PURE, 1, null));
            };
        }
        System.out.println("checksum " + checksum);
    }
}
