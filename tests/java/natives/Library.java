package natives;

import java.net.URL;
import java.net.URLClassLoader;

/** Uses the native library at its second argument in the way that its first names. */
public class Library {
    static native int answer();

    static native int recurse(int depth);

    static native void crash();

    public static void main(String[] args) throws Exception {
        if (args[0].equals("unload")) {
            useInOwnLoader(args[1]);
            while (System.getProperty("unloaded") == null) {
                System.gc();
                Thread.sleep(10);
            }
            useInOwnLoader(args[1]);
            return;
        }
        System.load(args[1]);
        switch (args[0]) {
            case "recurse" -> recurse(0);
            case "crash" -> crash();
            default -> System.out.println(answer());
        }
    }

    private static void useInOwnLoader(String library) throws Exception {
        URL classes = Library.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Object arguments = new String[] {"answer", library};
            loader.loadClass(Library.class.getName()).getMethod("main", String[].class).invoke(null, arguments);
        }
    }
}
