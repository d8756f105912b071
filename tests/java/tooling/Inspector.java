package tooling;

import static tooling.Checks.check;
import static tooling.Checks.checkEqual;
import static tooling.Checks.checkThrows;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.jar.JarFile;

/** Usage: Inspector BOOT_JAR SYSTEM_JAR, under the Rewriter, whose Boot-Class-Path holds Early. */
public class Inspector {
    static class Early {}

    static class Late {}

    public static void main(String[] args) throws Exception {
        Instrumentation instrumentation = Rewriter.instrumentation;
        checkEqual(8L, instrumentation.getObjectSize(new Object()));
        checkEqual(96L, instrumentation.getObjectSize(new long[10]));

        List<Class<?>> known = List.of(String.class, int[].class, Inspector.class);
        check(List.of(instrumentation.getAllLoadedClasses()).containsAll(known), "loaded");
        check(List.of(instrumentation.getInitiatedClasses(Inspector.class.getClassLoader())).containsAll(known), "app");
        check(!List.of(instrumentation.getInitiatedClasses(null)).contains(Inspector.class), "boot");

        checkEqual(null, Class.forName("tooling.Inspector$Early").getClassLoader());
        check(ClassLoader.getPlatformClassLoader().getResource("tooling/Inspector$Early.class") != null, "resource");
        instrumentation.appendToBootstrapClassLoaderSearch(new JarFile(args[0]));
        checkEqual(null, Class.forName("tooling.Inspector$Late").getClassLoader());
        instrumentation.appendToSystemClassLoaderSearch(new JarFile(args[1]));
        check(ClassLoader.getSystemClassLoader().resources("META-INF/MANIFEST.MF")
                .anyMatch(url -> url.getPath().contains("system.jar")), "system class path");

        check(!instrumentation.isRedefineClassesSupported(), "redefinition");
        check(!instrumentation.isRetransformClassesSupported(), "retransformation");
        checkThrows(UnsupportedOperationException.class, "retransformClasses",
                () -> instrumentation.retransformClasses(Inspector.class));
        checkThrows(UnsupportedOperationException.class, "redefineClasses",
                () -> instrumentation.redefineClasses(new ClassDefinition(Inspector.class, new byte[0])));
    }
}
