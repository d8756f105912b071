package sitelog;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;

/** Calls into classes that other loaders define: three of one name, which are then unloaded, and an oddly named one. */
public class Loaded {
    public static class Plugin implements Runnable {
        static void nothing() {}

        @Override
        public void run() {
            nothing();
        }
    }

    static class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    /** As long as "Plugin" in modified UTF-8: a quotation mark, a backslash, a line feed and half a surrogate pair. */
    static final String ODD_NAME = "\"\\\n\u00ed\u00a0\u0080";

    static WeakReference<Class<?>> use(byte[] bytes, int calls) throws ReflectiveOperationException {
        Class<?> defined = new OneClassLoader().define(bytes);
        Runnable plugin = (Runnable) defined.getConstructor().newInstance();
        for (int i = 0; i < calls; i++) {
            plugin.run();
        }
        return new WeakReference<>(defined);
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        byte[] bytes;
        try (InputStream in = Loaded.class.getResourceAsStream("Loaded$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        for (int copy = 1; copy <= 3; copy++) {
            WeakReference<Class<?>> used = use(bytes, copy * 1000);
            System.gc();
            System.out.println(used.get() == null ? "unloaded" : "still loaded");
        }
        String renamed = new String(bytes, StandardCharsets.ISO_8859_1).replace("Plugin", ODD_NAME);
        use(renamed.getBytes(StandardCharsets.ISO_8859_1), 7);
    }
}
