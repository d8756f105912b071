package width;

import java.util.function.Supplier;

/** An exception that is caught a number of frames above where it is thrown. */
public final class Exceptions {
    private Exceptions() {}

    private static int descend(int depth, Supplier<RuntimeException> exception) {
        if (depth == 0) {
            throw exception.get();
        }
        return descend(depth - 1, exception) + 1;
    }

    private static RuntimeException caught(int depth, Supplier<RuntimeException> exception) {
        try {
            throw new AssertionError(descend(depth, exception));
        } catch (IllegalStateException expected) {
            return expected;
        }
    }

    public static Job fresh(int depth) {
        return () -> caught(depth, () -> new IllegalStateException("fresh")).getMessage().length();
    }

    public static Job reused(int depth) {
        RuntimeException exception = new IllegalStateException("reused");
        return () -> caught(depth, () -> exception).getMessage().length();
    }

    public static Job stackTrace(int depth) {
        return () -> caught(depth, IllegalStateException::new).getStackTrace()[0].getMethodName().isEmpty() ? 0 : 1;
    }
}
