import java.util.Arrays;

/** Prints one line for each experiment. The file NAME.expected holds what the program NAME prints on HotSpot. */
final class Report {
    /** Enough for low thresholds to compile the experiment after the interpreter has linked and profiled it. */
    private static final int REPEATS = 12;

    interface Experiment {
        Object run() throws Throwable;
    }

    interface Action {
        void run() throws Throwable;
    }

    private Report() {}

    /** Runs the experiment several times, and insists on the same outcome each time. */
    static void repeat(String label, Experiment experiment) {
        String first = outcomeOf(experiment);
        for (int run = 1; run < REPEATS; run++) {
            String later = outcomeOf(experiment);
            if (!later.equals(first)) {
                throw new AssertionError(label + " gave " + first + ", and in run " + run + " gave " + later);
            }
        }
        System.out.println(label + ": " + first);
    }

    /** For an action that is expected to throw. */
    static void failure(String label, Action action) {
        repeat(label, () -> {
            action.run();
            return "nothing was thrown";
        });
    }

    /** For an experiment that is slow or cannot be repeated. */
    static void once(String label, Experiment experiment) {
        System.out.println(label + ": " + outcomeOf(experiment));
    }

    private static String outcomeOf(Experiment experiment) {
        try {
            String bracketed = Arrays.deepToString(new Object[] {experiment.run()});
            return bracketed.substring(1, bracketed.length() - 1);
        } catch (Throwable thrown) {
            return "threw " + thrown;
        }
    }
}
