package differential;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A temporary folder in which programs are compiled, many to a javac run, and run, many to a process. */
final class Workbench implements AutoCloseable {
    /** One process: a checksum for each program that it finished, and how it ended, which is empty if it ended well. */
    record Run(List<String> checksums, String accident, String errors) {
        long statistic(String label) {
            Matcher row = Pattern.compile("(?m)^ *(\\d+)  " + label + "$").matcher(errors);
            return row.find() ? Long.parseLong(row.group(1)) : 0;
        }
    }

    private static final Path STOCK_JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final String OWN_CLASSES = System.getProperty("java.class.path");
    /** A program takes milliseconds. */
    private static final int PATIENCE_SECONDS = 30;

    private final Settings settings;
    private final Path folder;

    Workbench(Settings settings) throws IOException {
        this.settings = settings;
        folder = Files.createTempDirectory("shunt-differential");
    }

    /** Returns whether the sources, by seed, are all valid. javac's complaints go to the stream. */
    boolean compile(Map<Long, String> sources, OutputStream complaints) throws IOException {
        clear();
        List<String> arguments = new ArrayList<>(List.of(
                "-nowarn", "-proc:none", "-cp", OWN_CLASSES, "-d", folder.toString()));
        for (var source : sources.entrySet()) {
            arguments.add(Files.writeString(folder.resolve(fileName(source.getKey())), source.getValue()).toString());
        }
        return ToolProvider.getSystemJavaCompiler().run(null, null, complaints, arguments.toArray(String[]::new)) == 0;
    }

    Run run(Mode mode, List<Long> seeds) throws IOException, InterruptedException {
        File output = folder.resolve("output").toFile();
        File errors = folder.resolve("errors").toFile();
        Process process = new ProcessBuilder(command(mode, seeds)).redirectOutput(output).redirectError(errors).start();
        String accident = await(process, output);
        return new Run(read(output).lines().toList(), accident, read(errors));
    }

    static String fileName(long seed) {
        return "Program" + seed + ".java";
    }

    @Override
    public void close() throws IOException {
        clear();
        Files.delete(folder);
    }

    private void clear() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private List<String> command(Mode mode, List<Long> seeds) {
        boolean isStock = mode == Mode.STOCK;
        String options = isStock ? mode.options() : mode.options() + " -XX:+PrintStatistics " + settings.flags;
        List<String> command = new ArrayList<>();
        command.add((isStock ? STOCK_JAVA : settings.shunt).toString());
        command.addAll(List.of(options.split(" +")));
        command.addAll(List.of("-cp", folder + File.pathSeparator + OWN_CLASSES, Runner.class.getName()));
        seeds.forEach(seed -> command.add(seed.toString()));
        return command;
    }

    /** Waits for as long as the output grows. */
    private static String await(Process process, File output) throws InterruptedException {
        for (long length = 0; !process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS); length = output.length()) {
            if (output.length() == length) {
                process.destroyForcibly().waitFor();
                return "hung";
            }
        }
        return process.exitValue() == 0 ? "" : "ended with status " + process.exitValue();
    }

    private static String read(File file) throws IOException {
        return new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
    }
}
