package driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A suite that runs as a whole. Its tests are the things that it makes: files, lines of output, verdicts. */
abstract class ProgramSuite implements Suite {
    protected final Materials materials;
    private final String name;

    ProgramSuite(String name, Materials materials) {
        this.name = name;
        this.materials = materials;
    }

    /** Notes a result for each test, by its name. */
    abstract void exercise(Jvm jvm, Path folder, Map<String, String> results) throws Exception;

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final List<String> units() {
        return List.of(name);
    }

    @Override
    public final List<Outcome> run(Jvm jvm, List<String> units, Path folder) throws Exception {
        long start = System.nanoTime();
        Map<String, String> results = new TreeMap<>();
        exercise(jvm, folder, results);
        List<Outcome> outcomes = new ArrayList<>();
        results.forEach((test, result) -> outcomes.add(new Outcome(name, test, result, 0, "see " + Jvm.logIn(folder))));
        outcomes.add(new Outcome(name, "", Outcome.FINISHED, (System.nanoTime() - start) / 1_000_000, ""));
        return outcomes;
    }

    static void noteFiles(Path folder, Map<String, String> results) throws IOException, NoSuchAlgorithmException {
        for (Path file : Materials.filesUnder(folder)) {
            noteFile(folder.relativize(file).toString(), file, results);
        }
    }

    static void noteFile(String test, Path file, Map<String, String> results)
            throws IOException, NoSuchAlgorithmException {
        if (Files.exists(file)) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
            results.put(test, Outcome.PASSED + " " + HexFormat.of().formatHex(digest));
        }
    }

    /** Notes each line of output that has the form `name = value`. */
    static void noteOutput(Path folder, Map<String, String> results) throws IOException {
        for (String line : Files.readAllLines(Jvm.logIn(folder))) {
            String[] sides = line.split(" = ", 2);
            if (sides.length == 2) {
                results.put(sides[0], Outcome.PASSED + " " + sides[1]);
            }
        }
    }
}
