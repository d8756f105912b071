package driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One suite on both VMs. */
final class Comparison {
    private static final int RERUNS = 3;
    private static final String ABSENT = "not run";
    private static final int SLOW_FACTOR = 3;
    private static final long SLOW_MILLISECONDS = 2000;

    /** A line of the table. */
    record Totals(String suite, long tests, long passed, long same, long flaky, long differing, long stockMilliseconds,
            long shuntMilliseconds) {}

    private final Suite suite;
    private final Jvm stock;
    private final Jvm shunt;
    private final Path runs;
    private final Path cache;

    Comparison(Suite suite, Jvm stock, Jvm shunt, Path runs, Path cacheFolder) {
        this.suite = suite;
        this.stock = stock;
        this.shunt = shunt;
        this.runs = runs;
        this.cache = cacheFolder.resolve(suite.name() + ".tsv");
    }

    Totals compare(List<String> units) throws Exception {
        Map<String, Outcome> expected = byKey(stockOutcomes(units));
        Map<String, Outcome> actual = byKey(run(shunt, units));
        Map<String, Outcome> all = new TreeMap<>(expected);
        all.putAll(actual);
        List<Outcome> suspects = all.values().stream()
                .filter(outcome -> !resultOf(outcome, expected).equals(resultOf(outcome, actual)))
                .toList();
        long flaky = countFlaky(suspects, expected, actual);
        reportSlowUnits(expected, actual);

        long tests = all.values().stream().filter(Outcome::isTest).count();
        long passed = expected.values().stream().filter(Outcome::isTest).filter(Outcome::isSuccess).count();
        if (passed == 0) {
            throw new IOException("Nothing in " + suite.name() + " passes on the stock VM: see " + runs);
        }
        long same = tests - suspects.stream().filter(Outcome::isTest).count();
        return new Totals(suite.name(), tests, passed, same, flaky, suspects.size() - flaky, timeOf(expected),
                timeOf(actual));
    }

    private List<Outcome> stockOutcomes(List<String> units) throws Exception {
        List<Outcome> known = Outcome.read(cache);
        List<String> missing = new ArrayList<>(units);
        missing.removeAll(known.stream().map(Outcome::unit).distinct().toList());
        if (!missing.isEmpty()) {
            known.addAll(run(stock, missing));
            // A run in which nothing worked, as without a network, says nothing about the next one.
            if (known.stream().anyMatch(Outcome::isSuccess)) {
                Outcome.write(cache, known);
            }
        }
        return known.stream().filter(outcome -> units.contains(outcome.unit())).toList();
    }

    /**
     * A difference is excused only if the stock VM, run again, gives Shunt's result too. That Shunt gives the right
     * result the next time excuses nothing: so would a compiler that is wrong only in hot code.
     */
    private long countFlaky(List<Outcome> suspects, Map<String, Outcome> expected, Map<String, Outcome> actual)
            throws Exception {
        List<Outcome> open = new ArrayList<>(suspects);
        for (int round = 0; round < RERUNS && !open.isEmpty(); round++) {
            Map<String, Outcome> again = byKey(run(stock, open.stream().map(Outcome::unit).distinct().toList()));
            for (Outcome suspect : List.copyOf(open)) {
                if (resultOf(suspect, again).equals(resultOf(suspect, actual))) {
                    open.remove(suspect);
                    System.out.printf("Flaky on the stock VM: %s%n  %s, then %s%n", suspect.key(),
                            resultOf(suspect, expected), resultOf(suspect, again));
                }
            }
        }
        for (Outcome difference : open) {
            System.out.printf("DIFFERENT: %s%n  stock: %s%n  Shunt: %s%n", difference.key(),
                    describe(expected.get(difference.key())), describe(actual.get(difference.key())));
        }
        return suspects.size() - open.size();
    }

    private static void reportSlowUnits(Map<String, Outcome> expected, Map<String, Outcome> actual) {
        for (Outcome outcome : actual.values()) {
            Outcome other = expected.get(outcome.key());
            if (!outcome.isTest() && other != null && outcome.milliseconds() > SLOW_MILLISECONDS
                    && outcome.milliseconds() > SLOW_FACTOR * other.milliseconds()) {
                System.out.printf("Slow: %s took %,d ms, and %,d ms on the stock VM%n", outcome.unit(),
                        outcome.milliseconds(), other.milliseconds());
            }
        }
    }

    private List<Outcome> run(Jvm jvm, List<String> units) throws Exception {
        System.out.printf("Running %s on %s (%d)%n", suite.name(), jvm.name(), units.size());
        return suite.run(jvm, units, Files.createTempDirectory(runs, suite.name() + "-" + jvm.name() + "-"));
    }

    /** Tests of one name are told apart by their order. */
    private static Map<String, Outcome> byKey(List<Outcome> outcomes) {
        Map<String, Outcome> result = new LinkedHashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (Outcome outcome : outcomes) {
            int count = counts.merge(outcome.key(), 1, Integer::sum);
            Outcome named = count == 1 ? outcome
                    : new Outcome(outcome.unit(), outcome.test() + " #" + count, outcome.result(),
                            outcome.milliseconds(), outcome.detail());
            result.put(named.key(), named);
        }
        return result;
    }

    private static String resultOf(Outcome test, Map<String, Outcome> outcomes) {
        Outcome found = outcomes.get(test.key());
        return found == null ? ABSENT : found.result();
    }

    private static String describe(Outcome outcome) {
        return outcome == null ? ABSENT : outcome.result() + " " + outcome.detail();
    }

    private static long timeOf(Map<String, Outcome> outcomes) {
        return outcomes.values().stream().filter(outcome -> !outcome.isTest()).mapToLong(Outcome::milliseconds).sum();
    }
}
