package verifier;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Links every class of some jars, folders or modules of the JDK (as in jrt:/java.base). It prints each class that fails
 * and each that linking another loads, so that two VMs can be compared.
 */
public final class LinkAll {
    private static final String SUFFIX = ".class";

    private static int linkedCount;

    private static final class TellingLoader extends URLClassLoader {
        private final List<String> defined = new ArrayList<>();

        TellingLoader(URL[] path) {
            super(path, ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            Class<?> found = super.findClass(name);
            defined.add(name);
            return found;
        }
    }

    public static void main(String[] places) throws IOException {
        List<URL> path = new ArrayList<>();
        for (String place : places) {
            path.add(Path.of(place).toUri().toURL());
        }
        TellingLoader loader = new TellingLoader(path.toArray(URL[]::new));
        for (String place : places) {
            if (place.startsWith("jrt:")) {
                linkAll(Path.of(URI.create(place)), ClassLoader.getSystemClassLoader(), new ArrayList<>());
            } else if (place.endsWith(".jar")) {
                try (FileSystem jar = FileSystems.newFileSystem(Path.of(place))) {
                    linkAll(jar.getPath("/"), loader, loader.defined);
                }
            } else {
                linkAll(Path.of(place), loader, loader.defined);
            }
        }
        System.out.println(linkedCount + " linked");
    }

    private static void linkAll(Path root, ClassLoader loader, List<String> defined) throws IOException {
        for (String name : classNamesUnder(root)) {
            String verdict = Verdict.on(name, loader);
            defined.remove(name);
            if (!verdict.equals(Verdict.LINKED)) {
                System.out.println(name + " fails: " + verdict);
            } else {
                linkedCount++;
                defined.stream().sorted().forEach(other -> System.out.println(name + " loads " + other));
            }
            defined.clear();
        }
    }

    static List<String> classNamesUnder(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.endsWith(SUFFIX) && !file.contains("-"))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()).replace('/', '.'))
                    .sorted()
                    .toList();
        }
    }
}
