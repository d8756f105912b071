package natives;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reports on the resource that its argument names. */
public class Resources {
    public static void main(String[] args) {
        switch (args[0]) {
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors());
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            case "collection" -> System.out.println(doesCollect());
            case "direct" -> exhaust(() -> ByteBuffer.allocateDirect(1 << 20));
            default -> exhaust(() -> new byte[1 << 20]);
        }
    }

    private static boolean doesCollect() {
        WeakReference<Object> reference = new WeakReference<>(new Object());
        System.gc();
        return reference.get() == null;
    }

    private static void exhaust(java.util.function.Supplier<Object> mebibyte) {
        List<Object> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(mebibyte.get());
            }
        } catch (OutOfMemoryError error) {
            int count = kept.size();
            kept.clear();
            System.out.println("caught after " + count);
        }
    }
}
