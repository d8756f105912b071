package linker;

import java.lang.management.ManagementFactory;

/** Loads the named classes while class loading is verbose. */
public class Announcing {
    public static void main(String[] args) throws ClassNotFoundException {
        ManagementFactory.getClassLoadingMXBean().setVerbose(true);
        for (String name : args) {
            Class.forName(name, false, null);
        }
    }
}
