import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.util.ArrayList;
import java.util.List;

/** Real classes in bulk, for tests of what the VM derives from them. */
public class BaseClasses {
    private static final String SUFFIX = ".class";

    /** Every class of java.base, none of them initialised by this. */
    static Class<?>[] load() throws IOException, ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        try (ModuleReader reader = ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
            for (String path : reader.list().toList()) {
                if (path.endsWith(SUFFIX) && !path.equals("module-info.class")) {
                    String name = path.substring(0, path.length() - SUFFIX.length()).replace('/', '.');
                    classes.add(Class.forName(name, false, null));
                }
            }
        }
        return classes.toArray(new Class<?>[0]);
    }
}
