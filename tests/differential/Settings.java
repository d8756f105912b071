package differential;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The command line. */
final class Settings {
    static final String USAGE = """
            Usage: scripts/differential [OPTION...]
              --programs N   how many programs to compare (200)
              --seed S       the first program's seed; the others follow it (1)
              --mode NAMES   run only these of Shunt's modes, with commas between
              --flags FLAGS  further options for Shunt
              --reduce       shrink each program that fails
            """;

    final Path shunt = Path.of(System.getProperty("shunt.launcher"));
    final Path folder = Path.of(System.getProperty("shunt.folder"));
    int programs = 200;
    long seed = 1;
    List<Mode> modes = Mode.SHUNT;
    String flags = "";
    boolean reduce;

    Settings(List<String> arguments) {
        for (var rest = arguments.iterator(); rest.hasNext();) {
            String option = rest.next();
            if (option.equals("--reduce")) {
                reduce = true;
            } else if (rest.hasNext()) {
                set(option, rest.next());
            } else {
                throw new IllegalArgumentException(option + " is unknown, or lacks its value");
            }
        }
        if (programs < 1 || seed < 0) {
            throw new IllegalArgumentException("--programs must be positive, and --seed must not be negative");
        }
    }

    private void set(String option, String value) {
        switch (option) {
            case "--programs" -> programs = Integer.parseInt(value);
            case "--seed" -> seed = Long.parseLong(value);
            case "--mode" -> modes = Stream.of(value.split(",")).map(Mode::named).toList();
            case "--flags" -> flags = value;
            default -> throw new IllegalArgumentException(option + " is unknown");
        }
    }
}
