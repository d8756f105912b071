package tooling;

import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Assertions for programs whose exit status is the result. */
final class Checks {
    interface Action {
        void run() throws Exception;
    }

    private Checks() {}

    static void check(boolean holds, Object what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static void checkEqual(Object expected, Object actual) {
        check(Objects.equals(expected, actual), "expected " + expected + ", got " + actual);
    }

    static void checkThrows(Class<? extends Exception> type, String partOfMessage, Action action) {
        try {
            action.run();
        } catch (Exception e) {
            check(type.isInstance(e) && e.getMessage().contains(partOfMessage), e);
            return;
        }
        throw new AssertionError("no " + type.getName());
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }
}
