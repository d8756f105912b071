package driver;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One of the two JDK homes under comparison. The options reach every VM that it starts, and their children. */
record Jvm(String name, Path home, List<String> options) {
    private static final long PATIENCE_MINUTES = 30;
    private static final long THREAD_DUMP_SECONDS = 5;

    /** Runs this home's `java`: see {@link #run}. */
    String java(Path folder, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
        command.addAll(arguments);
        return run(folder, command);
    }

    /** Runs a command in the folder with this JAVA_HOME, and says how it ended. Its output goes to {@link #logIn}. */
    String run(Path folder, List<String> command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(logIn(folder).toFile()));
        builder.environment().put("JAVA_HOME", home.toString());
        if (!options.isEmpty()) {
            builder.environment().put("JAVA_TOOL_OPTIONS", String.join(" ", options));
        }
        Process process = builder.start();
        process.getOutputStream().close();
        if (process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
            return process.exitValue() == 0 ? Outcome.PASSED : "exit status " + process.exitValue();
        }
        new ProcessBuilder("kill", "-QUIT", Long.toString(process.pid())).start().waitFor();
        process.waitFor(THREAD_DUMP_SECONDS, TimeUnit.SECONDS);
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
        return "hung";
    }

    static Path logIn(Path folder) {
        return folder.resolve("output.log");
    }
}
