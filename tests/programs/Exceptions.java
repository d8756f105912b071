import java.util.ArrayList;
import java.util.List;

/** Handlers, finally blocks, and the messages of the exceptions that the VM itself throws. */
public class Exceptions {
    static class Node {
        Node next;
        long[] values;
        int count;
    }

    record Resource(String name) implements AutoCloseable {
        @Override
        public void close() {
            throw new IllegalStateException(name);
        }
    }

    static Node shared;

    static void fail(int kind) throws Exception {
        switch (kind) {
            case 1 -> throw new IllegalArgumentException();
            case 2 -> throw new NumberFormatException();
            case 3 -> throw new Exception();
            case 4 -> throw new AssertionError("passes every handler");
            default -> { }
        }
    }

    static String chooseHandler(int kind) {
        try {
            try {
                fail(kind);
                return "none";
            } catch (NumberFormatException | ArithmeticException e) {
                return "inner";
            }
        } catch (RuntimeException e) {
            return "outer";
        } catch (Exception e) {
            return "last";
        }
    }

    /** The handler must see each variable as it was when the exception was thrown. */
    static String variablesAtTheThrow(int[] divisors) {
        int step = 0;
        long wide = 1;
        double real = 0.5;
        try {
            for (int divisor : divisors) {
                wide <<= 20;
                step += 100 / divisor;
                real *= 2;
            }
        } catch (ArithmeticException e) {
            step = -step;
        }
        return step + " " + wide + " " + real;
    }

    static void unwind(int depth, List<Integer> log) {
        try {
            if (depth == 0) {
                throw new IllegalStateException();
            }
            unwind(depth - 1, log);
        } finally {
            log.add(depth);
        }
    }

    static List<Integer> finallyOrder() {
        List<Integer> log = new ArrayList<>();
        try {
            unwind(3, log);
        } catch (IllegalStateException e) {
            log.add(-1);
        }
        return log;
    }

    @SuppressWarnings("finally")
    static int finallyOverrides() {
        try {
            throw new IllegalStateException();
        } finally {
            return 2;
        }
    }

    @SuppressWarnings("try")
    static Object suppressed() {
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            throw new ArithmeticException();
        } catch (ArithmeticException e) {
            return e.getSuppressed();
        }
    }

    static void nullMessages(Node node, RuntimeException absent) {
        Report.repeat("read field", () -> node.next.count);
        Report.failure("write field", () -> shared.count = 1);
        Report.repeat("array length", () -> node.values.length);
        Report.failure("array store", () -> node.values[0] = 1);
        Report.repeat("call", () -> node.next.equals(node));
        Report.repeat("call result", () -> System.getProperty("absent").length());
        Report.failure("throw", () -> {
            throw absent;
        });
        Report.failure("explicit", () -> {
            throw new NullPointerException();
        });
    }

    public static void main(String[] args) {
        for (int kind = 0; kind <= 4; kind++) {
            int chosen = kind;
            Report.repeat("handler " + kind, () -> chooseHandler(chosen));
        }
        Report.repeat("variables", () -> variablesAtTheThrow(new int[] {5, 10, 0, 1}));
        Report.repeat("finally order", Exceptions::finallyOrder);
        Report.repeat("finally overrides", Exceptions::finallyOverrides);
        Report.repeat("suppressed", Exceptions::suppressed);
        Object node = new Node();
        Report.repeat("cast to class", () -> (String) node);
        Report.repeat("cast to interface", () -> (Runnable) (Object) "text");
        Report.failure("notify without the lock", node::notify);
        nullMessages(new Node(), null);
    }
}
