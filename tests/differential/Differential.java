package differential;

import differential.Workbench.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Generates programs, and compares what each computes in each of Shunt's modes with what it computes on HotSpot. */
final class Differential {
    private static final int BATCH_SIZE = 250;
    /** One fault fails many programs, and the first few say enough. */
    private static final int MAX_FAILURES = 10;
    private static final int ERROR_LINES_SHOWN = 6;
    /** A handful of programs may, by chance, do nothing of what a mode is about. */
    private static final int FEWEST_PROGRAMS_FOR_EVIDENCE = 20;

    private record Evidence(Mode mode, String statistic) {}

    private final Settings settings;
    private final Map<Evidence, Long> evidence = new LinkedHashMap<>();
    private final Map<Mode, Run> idleRuns = new HashMap<>();
    private int failures;

    private Differential(Settings settings) {
        this.settings = settings;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Settings settings;
        try {
            settings = new Settings(List.of(arguments));
        } catch (IllegalArgumentException mistake) {
            System.err.print(mistake.getMessage() + "\n" + Settings.USAGE);
            System.exit(2);
            return;
        }
        System.exit(new Differential(settings).compareAll() ? 0 : 1);
    }

    private boolean compareAll() throws IOException, InterruptedException {
        long end = settings.seed + settings.programs;
        for (long first = settings.seed; first < end && failures < MAX_FAILURES; first += BATCH_SIZE) {
            List<Long> seeds = LongStream.range(first, Math.min(first + BATCH_SIZE, end)).boxed().toList();
            compareBatch(seeds);
            System.out.printf("seeds %d to %d: %d failures so far%n", first, seeds.get(seeds.size() - 1), failures);
        }
        if (failures > 0 || !hasEvidence()) {
            return false;
        }
        System.out.printf("%d programs agree%n", settings.programs);
        return true;
    }

    private void compareBatch(List<Long> seeds) throws IOException, InterruptedException {
        Map<Long, String> sources = new TreeMap<>();
        seeds.forEach(seed -> sources.put(seed, ProgramWriter.sourceOf(seed)));
        try (Workbench bench = new Workbench(settings)) {
            if (!bench.compile(sources, System.err)) {
                throw new IllegalStateException("the generator wrote an invalid program");
            }
            Run expected = bench.run(Mode.STOCK, seeds);
            if (!expected.accident().isEmpty()) {
                throw new IllegalStateException("stock java " + expected.accident() + "\n" + expected.errors());
            }
            for (Mode mode : settings.modes) {
                compareMode(bench, mode, seeds, expected.checksums());
            }
        }
    }

    /** After a crash, a new process goes on with the next program. */
    private void compareMode(Workbench bench, Mode mode, List<Long> seeds, List<String> expected)
            throws IOException, InterruptedException {
        for (int next = 0; next < seeds.size() && failures < MAX_FAILURES;) {
            long first = seeds.get(next);
            Run run = bench.run(mode, seeds.subList(next, seeds.size()));
            for (String checksum : run.checksums().stream().limit(seeds.size() - next).toList()) {
                if (!checksum.equals(expected.get(next))) {
                    report(mode, first, seeds.get(next), "computed " + checksum + ", not " + expected.get(next));
                }
                next++;
            }
            if (next < seeds.size() || !run.accident().isEmpty()) {
                List<String> errors = run.errors().lines().limit(ERROR_LINES_SHOWN).toList();
                String problem = "the VM " + (run.accident().isEmpty() ? "ended early" : run.accident());
                report(mode, first, seeds.get(Math.min(next++, seeds.size() - 1)),
                        problem + "\n    " + String.join("\n    ", errors));
            }
            gatherEvidence(bench, mode, run);
        }
    }

    /** Leaves out what the VM does anyway, in a run of no programs. */
    private void gatherEvidence(Workbench bench, Mode mode, Run run) throws IOException, InterruptedException {
        for (String row : mode.evidence()) {
            if (!idleRuns.containsKey(mode)) {
                idleRuns.put(mode, bench.run(mode, List.of()));
            }
            evidence.merge(new Evidence(mode, row), run.statistic(row) - idleRuns.get(mode).statistic(row), Long::sum);
        }
    }

    private void report(Mode mode, long firstInProcess, long seed, String problem)
            throws IOException, InterruptedException {
        if (++failures > MAX_FAILURES) {
            return;
        }
        String source = ProgramWriter.sourceOf(seed);
        String rerun = "scripts/differential --mode " + mode.name()
                + (settings.flags.isEmpty() ? "" : " --flags '" + settings.flags + "'");
        System.out.printf("MISMATCH: seed %d, mode %s: %s%n", seed, mode.name(), problem);
        System.out.printf("  source:   %s%n", keep(settings.folder, seed, source));
        System.out.printf("  alone:    %s --seed %d --programs 1 --reduce%n", rerun, seed);
        System.out.printf("  as found: %s --seed %d --programs %d%n", rerun, firstInProcess, seed - firstInProcess + 1);
        if (settings.reduce) {
            try (Workbench bench = new Workbench(settings)) {
                String reduced = new Reducer(bench, mode, seed).reduce(source);
                System.out.printf("  reduced:  %s%n", keep(settings.folder.resolve(mode.name()), seed, reduced));
            }
        }
    }

    private static Path keep(Path folder, long seed, String source) throws IOException {
        return Files.writeString(Files.createDirectories(folder).resolve(Workbench.fileName(seed)), source);
    }

    /** Each statistic must have grown by one a program at least. */
    private boolean hasEvidence() {
        int needed = settings.programs < FEWEST_PROGRAMS_FOR_EVIDENCE ? 0 : settings.programs;
        boolean isEnough = true;
        for (var entry : evidence.entrySet()) {
            boolean isTooFew = entry.getValue() < needed;
            System.out.printf("%-12s %9d %s%s%n", entry.getKey().mode().name(), entry.getValue(),
                    entry.getKey().statistic(), isTooFew ? ": TOO FEW to test this mode" : "");
            isEnough &= !isTooFew;
        }
        return isEnough;
    }
}
