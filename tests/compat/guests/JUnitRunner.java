package guests;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Usage: JUnitRunner FILE CLASS... Runs the classes in order, and appends a line for each test to the file, in the
 * format of driver.Outcome. A class that has run to its end gets a line of its own, so a crash shows as a missing line.
 */
public final class JUnitRunner implements TestExecutionListener {
    private final PrintWriter out;
    private final String className;
    private final Map<String, Long> startTimes = new ConcurrentHashMap<>();

    private JUnitRunner(PrintWriter out, String className) {
        this.out = out;
        this.className = className;
    }

    public static void main(String[] arguments) throws IOException {
        Launcher launcher = LauncherFactory.create();
        try (PrintWriter out = new PrintWriter(new FileWriter(arguments[0], StandardCharsets.UTF_8, true))) {
            for (String className : Arrays.copyOfRange(arguments, 1, arguments.length)) {
                new JUnitRunner(out, className).run(launcher);
                out.flush();
            }
        }
        // Some tests leave threads behind.
        System.exit(0);
    }

    private void run(Launcher launcher) {
        long start = System.nanoTime();
        try {
            launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(className)).build(), this);
            write("", "finished", start, "");
        } catch (RuntimeException | LinkageError problem) {
            writeFailure("", problem, start);
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        startTimes.put(test.getUniqueId(), System.nanoTime());
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        write(nameOf(test), "skipped", System.nanoTime(), reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        long start = startTimes.remove(test.getUniqueId());
        Throwable problem = result.getThrowable().orElse(null);
        switch (result.getStatus()) {
            case SUCCESSFUL -> {
                if (test.isTest()) {
                    write(nameOf(test), "passed", start, "");
                }
            }
            case ABORTED -> write(nameOf(test), "skipped", start, describe(problem));
            case FAILED -> writeFailure(nameOf(test), problem, start);
        }
    }

    /** The whole id of an older JUnit's test repeats the names of all suites around it, which can take kilobytes. */
    private static String nameOf(TestIdentifier test) {
        UniqueId id = test.getUniqueIdObject();
        return id.getEngineId().orElseThrow().equals("junit-vintage") ? id.getLastSegment().getValue() : id.toString();
    }

    private static String describe(Throwable problem) {
        Throwable cause = problem;
        while (cause.getCause() != null && cause.getCause() != problem) {
            cause = cause.getCause();
        }
        StackTraceElement[] trace = cause.getStackTrace();
        return cause + " at " + Arrays.toString(Arrays.copyOf(trace, Math.min(trace.length, 8)));
    }

    private void writeFailure(String test, Throwable problem, long start) {
        write(test, "failed: " + problem.getClass().getName(), start, describe(problem));
    }

    private void write(String test, String result, long start, String detail) {
        String milliseconds = Long.toString((System.nanoTime() - start) / 1_000_000);
        out.println(String.join("\t", className, oneField(test), result, milliseconds, oneField(detail)));
    }

    private static String oneField(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }
}
