package driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The JUnit classes of a published jar. One VM runs them all, so that the later ones meet compiled code. */
record LibrarySuite(String name, Materials materials, String jarGlob, String classPattern) implements Suite {
    // The ending leaves out the jars of tests.
    private static final String DEPENDENCIES = "{junit,opentest4j,apiguardian,hamcrest-2,easymock,objenesis,asm,"
            + "byte-buddy,guava,failureaccess,jspecify,commons}*[0-9e].jar";
    private static final List<String> OPENED_PACKAGES =
            List.of("java.lang", "java.lang.reflect", "java.util", "java.time", "java.time.chrono");

    @Override
    public List<String> units() throws IOException {
        try (FileSystem jar = openJar()) {
            return Materials.filesUnder(jar.getPath("/")).stream()
                    .map(file -> file.toString().substring(1).replace('/', '.'))
                    .filter(file -> file.matches(classPattern + "\\.class"))
                    .map(file -> file.substring(0, file.lastIndexOf('.')))
                    .toList();
        }
    }

    @Override
    public List<Outcome> run(Jvm jvm, List<String> units, Path folder) throws IOException, InterruptedException {
        // Tests open their data by the path that it has in the library's source tree.
        Path unpacked = folder.resolve("src/test/resources");
        try (FileSystem jar = openJar()) {
            Materials.copy(jar.getPath("/"), unpacked);
        }
        List<Outcome> outcomes = new ArrayList<>();
        List<String> waiting = new ArrayList<>(units);
        while (!waiting.isEmpty()) {
            Path results = Files.createTempFile(folder, "outcomes", ".tsv");
            String ending = jvm.java(folder, arguments(unpacked, results, waiting));
            for (Outcome outcome : Outcome.read(results)) {
                outcomes.add(outcome);
                if (!outcome.isTest()) {
                    waiting.remove(outcome.unit());
                }
            }
            String hint = "see " + Jvm.logIn(folder);
            if (!waiting.isEmpty()) {
                outcomes.add(new Outcome(waiting.remove(0), "", "VM ended: " + ending, 0, hint));
            } else if (!ending.equals(Outcome.PASSED)) {
                outcomes.add(new Outcome(units.get(units.size() - 1), "the VM's exit", ending, 0, hint));
            }
        }
        return outcomes;
    }

    private List<String> arguments(Path unpacked, Path results, List<String> classes) throws IOException {
        String classPath = unpacked + File.pathSeparator + materials.classesAndJars(DEPENDENCIES);
        return Stream.of(
                        OPENED_PACKAGES.stream().map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED").toList(),
                        List.of("-ea", "-Xmx2g", "-cp", classPath, "guests.JUnitRunner", results.toString()),
                        classes)
                .flatMap(List::stream)
                .toList();
    }

    private FileSystem openJar() throws IOException {
        return FileSystems.newFileSystem(Path.of(materials.jars(jarGlob)));
    }
}
