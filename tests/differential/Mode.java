package differential;

import java.util.List;

/**
 * A way to run the programs.
 *
 * @param evidence rows of -XX:+PrintStatistics that must grow with the programs, or the mode tests nothing
 */
record Mode(String name, String options, List<String> evidence) {
    /**
     * The oracle. HotSpot's compilers drop some messages and stack traces, so it interprets. Its fused load from a char
     * array drops the message about a null array, so it does not fuse.
     */
    static final Mode STOCK = new Mode("stock", "-Xint -XX:+UseSerialGC -XX:-RewriteFrequentPairs", List.of());

    /** Thresholds that a program crosses well before the middle of its rounds. */
    private static final String EAGER = "-Xbatch -XX:BaselineCallThreshold=4 -XX:BaselineLoopThreshold=30"
            + " -XX:OptimizeCallThreshold=12 -XX:OptimizeLoopThreshold=20";
    private static final String BASELINE = "baseline compilations";
    private static final String OPTIMIZING = "optimizing compilations";
    private static final String DEOPTIMIZATIONS = "deoptimizations";
    private static final String OSR = "on-stack replacements";
    private static final String REMOVED = "allocations removed";

    static final List<Mode> SHUNT = List.of(
            new Mode("interpreter", "-Xint", List.of()),
            new Mode("baseline", EAGER + " -XX:TieredStopAtLevel=1", List.of(BASELINE, OSR)),
            new Mode("tiered", EAGER + " -XX:+VerifyIR",
                    List.of(BASELINE, OSR, OPTIMIZING, DEOPTIMIZATIONS, REMOVED)),
            new Mode("avx2", EAGER + " -XX:UseAVX=2", List.of(OPTIMIZING)),
            new Mode("xcomp", "-Xcomp", List.of(OPTIMIZING)),
            new Mode("xcomp-baseline", "-Xcomp -XX:TieredStopAtLevel=1", List.of(BASELINE)),
            new Mode("stress-gc", EAGER + " -XX:+StressGC -XX:StressInterval=40",
                    List.of(OPTIMIZING, "young collections")),
            new Mode("stress-deopt", EAGER + " -XX:+StressDeopt -XX:StressInterval=40", List.of(DEOPTIMIZATIONS)));

    static Mode named(String name) {
        return SHUNT.stream()
                .filter(mode -> mode.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no mode is called " + name + "; there are " + SHUNT.stream().map(Mode::name).toList()));
    }
}
