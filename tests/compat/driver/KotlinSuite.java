package driver;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The Kotlin compiler must write the same class files, and they must print the same. */
final class KotlinSuite extends ProgramSuite {
    KotlinSuite(Materials materials) {
        super("kotlin", materials);
    }

    @Override
    void exercise(Jvm jvm, Path folder, Map<String, String> results) throws Exception {
        String library = materials.jars("{kotlin-stdlib,kotlinx-coroutines}-*.jar");
        results.put("compiling", jvm.java(folder, List.of("-cp", materials.jars("{kotlin,annotations}*.jar"),
                "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-cp", library, "-d",
                "classes", materials.sources().resolve("kotlin").toString())));
        noteFiles(folder.resolve("classes"), results);
        results.put("running", jvm.java(folder, List.of("-cp", "classes" + File.pathSeparator + library, "TourKt")));
        noteOutput(folder, results);
    }
}
