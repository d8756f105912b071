package driver;

import java.nio.file.Path;
import java.util.List;

/** Software whose tests or results are compared. */
interface Suite {
    String name();

    List<String> units() throws Exception;

    /** Runs the units in an empty folder. */
    List<Outcome> run(Jvm jvm, List<String> units, Path folder) throws Exception;
}
