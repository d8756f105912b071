package driver;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Netty server under load: see guests.NettyLoad. */
final class NettySuite extends ProgramSuite {
    NettySuite(Materials materials) {
        super("netty", materials);
    }

    @Override
    void exercise(Jvm jvm, Path folder, Map<String, String> results) throws Exception {
        String classPath = materials.classesAndJars("netty-*.jar");
        results.put("running", jvm.java(folder, List.of("-Xmx128m", "-cp", classPath, "guests.NettyLoad")));
        noteOutput(folder, results);
    }
}
