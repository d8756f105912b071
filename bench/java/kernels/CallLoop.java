package kernels;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** A loop around one call site, for each way to call. Every callee mixes a number into the running value. */
abstract class CallLoop {
    /** Makes one call for each receiver from {@code from} up to {@code to}. */
    abstract int run(Sequence sequence, int from, int to, int value) throws Throwable;

    static CallLoop of(String instruction) {
        return switch (instruction) {
            case "static" -> new Static();
            case "special" -> new Special();
            case "virtual" -> new Virtual();
            case "interface" -> new Interface();
            case "dynamic" -> new Dynamic();
            case "handle" -> new Handle();
            default -> throw new IllegalArgumentException("unknown instruction: " + instruction);
        };
    }

    // The callees that ignore the receivers. A plain sum would let a compiler replace the loop with a formula.

    static int mix(int value, int index) {
        return value + (value >>> 7 ^ index);
    }

    int mixInInstance(int value, int index) {
        return value + (value >>> 7 ^ index);
    }

    private static final class Static extends CallLoop {
        @Override
        int run(Sequence sequence, int from, int to, int value) {
            for (int i = from; i < to; i++) {
                value = mix(value, i);
            }
            return value;
        }
    }

    private static final class Special extends CallLoop {
        @Override
        int run(Sequence sequence, int from, int to, int value) {
            for (int i = from; i < to; i++) {
                value = super.mixInInstance(value, i);
            }
            return value;
        }
    }

    private static final class Virtual extends CallLoop {
        @Override
        int run(Sequence sequence, int from, int to, int value) {
            Receiver[] receivers = sequence.receivers;
            for (int i = from; i < to; i++) {
                value = receivers[i].apply(value);
            }
            return value;
        }
    }

    private static final class Interface extends CallLoop {
        @Override
        int run(Sequence sequence, int from, int to, int value) {
            Operation[] operations = sequence.operations;
            for (int i = from; i < to; i++) {
                value = operations[i].apply(value);
            }
            return value;
        }
    }

    /** An invokedynamic that yields a lambda, and the call of that lambda. */
    private static final class Dynamic extends CallLoop {
        @Override
        int run(Sequence sequence, int from, int to, int value) {
            for (int i = from; i < to; i++) {
                Operation lambda = previous -> previous + (previous >>> 7 ^ 1);
                value = lambda.apply(value);
            }
            return value;
        }
    }

    /** A virtual call through a constant method handle. */
    private static final class Handle extends CallLoop {
        private static final MethodHandle APPLY = findApply();

        private static MethodHandle findApply() {
            try {
                MethodType type = MethodType.methodType(int.class, int.class);
                return MethodHandles.lookup().findVirtual(Receiver.class, "apply", type);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        int run(Sequence sequence, int from, int to, int value) throws Throwable {
            Receiver[] receivers = sequence.receivers;
            for (int i = from; i < to; i++) {
                value = (int) APPLY.invokeExact(receivers[i], value);
            }
            return value;
        }
    }
}
