package driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Usage: Main SOURCES CLASSES JARS CACHE RUNS SHUNT_HOME [VM_OPTION...] [SUITE...], on the stock VM. */
public final class Main {
    private static final int FIXED_ARGUMENTS = 6;
    // The classes that JMH generates end in _jmhTest, and hold no tests.
    private static final String COMMONS_TESTS = "org\\.apache\\.[\\w.]*(?<!_jmh)Test";
    private static final String GUAVA_TESTS = ".*\\.TestsFor\\w*InJavaUtil";

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Materials materials = new Materials(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]));
        Path cache = Path.of(arguments[3]);
        Path runs = Files.createDirectories(Path.of(arguments[4]));
        List<String> words = List.of(arguments).subList(FIXED_ARGUMENTS, arguments.length);
        List<String> options = words.stream().filter(word -> word.startsWith("-")).toList();
        List<String> names = words.stream().filter(word -> !word.startsWith("-")).toList();
        Jvm stock = new Jvm("stock", Path.of(System.getProperty("java.home")), List.of());
        Jvm shunt = new Jvm("shunt", Path.of(arguments[5]), options);

        List<Comparison.Totals> table = new ArrayList<>();
        for (Suite suite : choose(allSuites(materials), names)) {
            List<String> units = withoutExclusions(suite.units(), materials.sources().resolve("excluded.txt"));
            table.add(new Comparison(suite, stock, shunt, runs, cache).compare(units));
        }
        print(table);
        System.exit(table.stream().anyMatch(row -> row.differing() > 0) ? 1 : 0);
    }

    private static List<Suite> allSuites(Materials materials) {
        return List.of(
                new LibrarySuite("lang", materials, "commons-lang3-*-tests.jar", COMMONS_TESTS),
                new LibrarySuite("collections", materials, "commons-collections4-*-tests.jar", COMMONS_TESTS),
                new LibrarySuite("math", materials, "commons-math3-*-tests.jar", COMMONS_TESTS),
                new LibrarySuite("codec", materials, "commons-codec-*-tests.jar", COMMONS_TESTS),
                new LibrarySuite("guava", materials, "guava-testlib-*.jar", GUAVA_TESTS),
                new MavenSuite(materials),
                new KotlinSuite(materials),
                new NettySuite(materials),
                new StressSuite(materials));
    }

    private static List<Suite> choose(List<Suite> suites, List<String> names) {
        List<String> known = suites.stream().map(Suite::name).toList();
        for (String name : names) {
            if (!known.contains(name)) {
                System.err.println("There is no suite " + name + ". The suites are: " + String.join(" ", known));
                System.exit(2);
            }
        }
        return suites.stream().filter(suite -> names.isEmpty() || names.contains(suite.name())).toList();
    }

    /** Each line of the file has a class and the reason for leaving it out. */
    private static List<String> withoutExclusions(List<String> units, Path file) throws IOException {
        List<String> kept = new ArrayList<>(units);
        for (String line : Files.readAllLines(file)) {
            String[] fields = line.strip().split("\\s+", 2);
            if (kept.remove(fields[0])) {
                if (fields.length < 2) {
                    throw new IOException(file + " gives no reason for " + fields[0]);
                }
                System.out.println("Excluded: " + fields[0] + "\n  " + fields[1]);
            }
        }
        return kept;
    }

    private static void print(List<Comparison.Totals> table) {
        System.out.printf("%n%-12s %9s %14s %9s %6s %10s %8s %8s%n", "Suite", "Tests", "Pass on stock", "Same", "Flaky",
                "Different", "Stock s", "Shunt s");
        for (Comparison.Totals row : table) {
            System.out.printf("%-12s %,9d %,14d %,9d %6d %10d %8.1f %8.1f%n", row.suite(), row.tests(), row.passed(),
                    row.same(), row.flaky(), row.differing(), row.stockMilliseconds() / 1e3,
                    row.shuntMilliseconds() / 1e3);
        }
        System.out.printf("%n%,d of %,d tests have the same outcome.%n",
                table.stream().mapToLong(Comparison.Totals::same).sum(),
                table.stream().mapToLong(Comparison.Totals::tests).sum());
    }
}
