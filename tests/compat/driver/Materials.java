package driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where tests/compat is, its compiled classes, and the jars that Maven fetched. */
record Materials(Path sources, Path classes, Path jars) {
    /** The jars whose names match a glob, as a class path. */
    String jars(String glob) throws IOException {
        List<String> found = new ArrayList<>();
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(jars, glob)) {
            matches.forEach(jar -> found.add(jar.toString()));
        }
        if (found.isEmpty()) {
            throw new IOException("No jar in " + jars + " matches " + glob);
        }
        return String.join(File.pathSeparator, found.stream().sorted().toList());
    }

    String classesAndJars(String glob) throws IOException {
        return classes + File.pathSeparator + jars(glob);
    }

    static List<Path> filesUnder(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** Copies a folder, which may lie in a jar. */
    static void copy(Path from, Path to) throws IOException {
        for (Path file : filesUnder(from)) {
            Path target = to.resolve(from.relativize(file).toString());
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }
}
