package driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A short jcstress run of stress.MemoryModel. A test passes if it does in each of its forks. */
final class StressSuite extends ProgramSuite {
    private static final Pattern VERDICT = Pattern.compile("\\[([A-Z ]+)] (stress\\.[\\w.]+)");

    StressSuite(Materials materials) {
        super("jcstress", materials);
    }

    @Override
    void exercise(Jvm jvm, Path folder, Map<String, String> results) throws Exception {
        // Split compilation needs HotSpot's compiler directives.
        results.put("running", jvm.java(folder, List.of("-cp", materials.classesAndJars("{jcstress,jna,jopt}*.jar"),
                "org.openjdk.jcstress.Main", "-v", "-m", "quick", "-iters", "4", "-time", "200", "-sc", "false", "-af",
                "NONE", "-jvmArgs", "-Xmx256m")));
        Matcher verdict = VERDICT.matcher(Files.readString(Jvm.logIn(folder)));
        while (verdict.find()) {
            if (verdict.group(1).equals("OK")) {
                results.putIfAbsent(verdict.group(2), Outcome.PASSED);
            } else {
                results.put(verdict.group(2), verdict.group(1));
            }
        }
    }
}
