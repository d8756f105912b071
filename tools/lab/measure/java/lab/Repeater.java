package lab;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Calls a program's {@code main} again and again in one VM. After the last call it writes a line for each, with the
 * {@code System.nanoTime} of its start and of its end.
 *
 * <p>Usage: {@code Repeater REPORT INPUT LEAST_CALLS LEAST_MILLIS class|jar|module PROGRAM [ARGUMENT...]}. It needs
 * {@code sun.launcher} and {@code java.lang} opened.
 */
public final class Repeater {
    private static final int FIRST_ARGUMENT = 6;
    private static final int MOST_CALLS_TO_FILL_TIME = 2000;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private Repeater() {}

    public static void main(String[] args) throws Throwable {
        int leastCalls = Integer.parseInt(args[2]);
        long leastNanos = Long.parseLong(args[3]) * NANOS_PER_MILLI;
        Method main = findMain(args[4], args[5]);

        long[] starts = new long[Math.max(leastCalls, MOST_CALLS_TO_FILL_TIME)];
        long[] ends = new long[starts.length];
        int calls = 0;
        while (calls < leastCalls || (calls < starts.length && ends[calls - 1] - starts[0] < leastNanos)) {
            try (InputStream input = new BufferedInputStream(new FileInputStream(args[1]))) {
                System.setIn(input);
                Object arguments = Arrays.copyOfRange(args, FIRST_ARGUMENT, args.length);
                starts[calls] = System.nanoTime();
                main.invoke(null, arguments);
                awaitOtherThreads();
                ends[calls++] = System.nanoTime();
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }

        StringBuilder report = new StringBuilder();
        for (int i = 0; i < calls; i++) {
            report.append(starts[i]).append(' ').append(ends[i]).append('\n');
        }
        Files.writeString(Path.of(args[0]), report);
    }

    /** Through the launcher's own helper, which also applies a jar's manifest. */
    private static Method findMain(String kind, String program) throws ReflectiveOperationException {
        Class<?> helper = Class.forName("sun.launcher.LauncherHelper");
        int mode = switch (kind) {
            case "class" -> 1;
            case "jar" -> 2;
            case "module" -> 3;
            default -> throw new IllegalArgumentException(kind);
        };
        Method load = helper.getMethod("checkAndLoadMain", boolean.class, int.class, String.class);
        Class<?> mainClass = (Class<?>) load.invoke(null, true, mode, program);

        Method main = mainClass.getMethod("main", String[].class);
        Class<?> holder = main.getDeclaringClass();
        Method open = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
        open.setAccessible(true);
        open.invoke(holder.getModule(), holder.getPackageName());
        main.setAccessible(true);
        return main;
    }

    /** A program has not ended until its last thread that is not a daemon has. */
    private static void awaitOtherThreads() throws InterruptedException {
        for (Thread other = findOtherThread(); other != null; other = findOtherThread()) {
            other.join();
        }
    }

    private static Thread findOtherThread() {
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        int count = Thread.enumerate(threads);
        for (int i = 0; i < count; i++) {
            if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) {
                return threads[i];
            }
        }
        return null;
    }
}
