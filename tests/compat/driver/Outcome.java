package driver;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How one test ended. A unit is the least that can be run again: a test class, or a whole program. The outcome of the
 * unit itself has an empty test name. Only the results are compared.
 */
record Outcome(String unit, String test, String result, long milliseconds, String detail) {
    static final String PASSED = "passed";
    static final String FINISHED = "finished";
    private static final int FIELDS = 5;

    String key() {
        return unit + " " + test;
    }

    boolean isTest() {
        return !test.isEmpty();
    }

    boolean isSuccess() {
        return result.startsWith(PASSED);
    }

    /** Reads a line of tab-separated fields for each outcome. A crash may have cut the last line short. */
    static List<Outcome> read(Path file) throws IOException {
        List<Outcome> outcomes = new ArrayList<>();
        if (Files.exists(file)) {
            for (String line : new String(Files.readAllBytes(file), StandardCharsets.UTF_8).split("\n")) {
                String[] fields = line.split("\t", FIELDS);
                if (fields.length == FIELDS) {
                    outcomes.add(new Outcome(fields[0], fields[1], fields[2], Long.parseLong(fields[3]), fields[4]));
                }
            }
        }
        return outcomes;
    }

    static void write(Path file, List<Outcome> outcomes) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, outcomes.stream().map(Outcome::toLine).toList());
    }

    private String toLine() {
        return String.join("\t", unit, test, result, Long.toString(milliseconds), detail);
    }
}
