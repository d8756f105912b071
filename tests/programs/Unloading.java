import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** What keeps a class loaded, what does not, and that sites work on when their classes have gone. */
public class Unloading {
    private static final int HOT = 200;

    public static class Plugin implements IntSupplier {
        static final int[] NUMBER = {nextNumber()};

        @Override
        public int getAsInt() {
            return NUMBER[0];
        }

        public static Throwable newThrowable() {
            return new Throwable();
        }

        public static void callBack(Runnable action) {
            action.run();
        }

        public static Supplier<String> newLambda() {
            return () -> "from a lambda";
        }
    }

    /** Its frame is all that is left of it while it collects. */
    public static class Collector implements IntSupplier {
        @Override
        public int getAsInt() {
            return collect();
        }

        static int collect() {
            Reference<?> loader = new WeakReference<>(Collector.class.getClassLoader());
            System.gc();
            return loader.refersTo(null) ? 0 : 1;
        }
    }

    /** Its loader finds nothing outside the JDK, so it cannot resolve Plugin. */
    public static class Unlinkable implements Runnable {
        String outcomes = "";

        @Override
        public void run() {
            try {
                Plugin.newLambda();
            } catch (NoClassDefFoundError e) {
                outcomes = outcomes.concat(e.getCause().toString()).concat(";");
            }
        }

        @Override
        public String toString() {
            return outcomes;
        }
    }

    static class Defining extends ClassLoader {
        Defining() {
            this(Unloading.class.getClassLoader());
        }

        Defining(ClassLoader parent) {
            super(parent);
        }

        Class<?> define(Class<?> model) throws IOException {
            byte[] bytes = bytesOf(model);
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    /** Hands out another loader's class once, and does not hold on to it. */
    static class Forwarding extends ClassLoader {
        private Class<?> borrowed;

        Forwarding(Class<?> borrowed) {
            super(null);
            this.borrowed = borrowed;
        }

        @Override
        protected Class<?> findClass(String name) {
            Class<?> result = borrowed;
            borrowed = null;
            return result;
        }
    }

    interface Keeper {
        Object keep(Class<?> plugin) throws Throwable;
    }

    private static int lastNumber;
    private static Object kept;

    public static int nextNumber() {
        return ++lastNumber;
    }

    static byte[] bytesOf(Class<?> model) throws IOException {
        try (InputStream stream = ClassLoader.getSystemResourceAsStream(model.getName() + ".class")) {
            return stream.readAllBytes();
        }
    }

    static Class<?> inOwnLoader() throws IOException {
        return new Defining().define(Plugin.class);
    }

    static Class<?> hidden(MethodHandles.Lookup.ClassOption... options) throws IOException, IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(bytesOf(Plugin.class), false, options).lookupClass();
    }

    static IntSupplier instantiate(Class<?> plugin) throws ReflectiveOperationException {
        return (IntSupplier) plugin.getConstructor().newInstance();
    }

    static Reference<Class<?>> keep(boolean isHidden, Keeper keeper) throws Throwable {
        Class<?> plugin = isHidden ? hidden() : inOwnLoader();
        kept = keeper.keep(plugin);
        return new WeakReference<>(plugin);
    }

    static String fateOf(Reference<?> plugin) {
        System.gc();
        return plugin.refersTo(null) ? "unloaded" : "loaded";
    }

    static void report(String label, boolean isHidden, Keeper keeper) {
        Report.once(label, () -> {
            Reference<Class<?>> plugin = keep(isHidden, keeper);
            String whileKept = fateOf(plugin);
            kept = null;
            return whileKept + ", then " + fateOf(plugin);
        });
    }

    static Object initiatingLoader(Class<?> plugin) throws ClassNotFoundException {
        ClassLoader loader = new Forwarding(plugin);
        Class.forName(plugin.getName(), false, loader);
        return loader;
    }

    static String readTraceAfterCollection() throws Throwable {
        keep(false, plugin -> plugin.getMethod("newThrowable").invoke(null));
        System.gc();
        instantiate(inOwnLoader());
        StackTraceElement top = ((Throwable) kept).getStackTrace()[0];
        return top.getClassName() + "." + top.getMethodName();
    }

    /** The VM remembers a failed resolution for as long as its class lives. */
    static String failToResolveBelowPlugin() throws Throwable {
        Runnable unlinkable = (Runnable) new Defining(null).define(Unlinkable.class).getConstructor().newInstance();
        Keeper callsBack = plugin -> plugin.getMethod("callBack", Runnable.class).invoke(null, unlinkable);
        String fate = fateOf(keep(false, callsBack));
        unlinkable.run();
        return fate + ", " + unlinkable;
    }

    static int call(IntSupplier supplier) {
        return supplier.getAsInt();
    }

    static int callIfSupplier(Object object) {
        return object instanceof IntSupplier supplier ? call(supplier) : 0;
    }

    /** Returns whether every call reached its own class. */
    static boolean callHotly(int classCount, List<Reference<?>> plugins) throws Exception {
        boolean isRight = true;
        Object[] receivers = new Object[classCount];
        for (int i = 0; i < classCount; i++) {
            receivers[i] = instantiate(i % 2 == 0 ? inOwnLoader() : hidden());
            plugins.add(new WeakReference<>(receivers[i].getClass()));
        }
        for (int i = 0; i < HOT * classCount; i++) {
            isRight &= callIfSupplier(receivers[i % classCount]) == lastNumber - classCount + 1 + i % classCount;
        }
        return isRight;
    }

    /** Each generation takes over the addresses and ids of the one before. */
    static String replaceReceivers() throws Exception {
        List<Reference<?>> plugins = new ArrayList<>();
        boolean isRight = true;
        for (int classCount : new int[] {1, 1, 2, 4, 4, 12, 12, 1}) {
            isRight &= callHotly(classCount, plugins);
            isRight &= call(() -> -1) == -1;
            System.gc();
        }
        return isRight + ", left: " + plugins.stream().filter(plugin -> !plugin.refersTo(null)).count();
    }

    public static void main(String[] args) {
        report("nothing", false, plugin -> null);
        report("its loader", false, Class::getClassLoader);
        report("its module", false, Class::getModule);
        report("a loader that asked for it", false, Unloading::initiatingLoader);
        report("one of its lambdas", false, plugin -> plugin.getMethod("newLambda").invoke(null));
        report("a trace", false, plugin -> plugin.getMethod("newThrowable").invoke(null));
        for (boolean isHidden : new boolean[] {false, true}) {
            String kind = isHidden ? "hidden, " : "";
            report(kind + "its mirror", isHidden, plugin -> plugin);
            report(kind + "an instance", isHidden, Unloading::instantiate);
            report(kind + "an empty array", isHidden, plugin -> Array.newInstance(plugin, 0, 0));
            report(kind + "a reflected method", isHidden, plugin -> plugin.getMethod("getAsInt"));
        }
        report("hidden, its loader", true, Class::getClassLoader);
        Report.once("hidden and strong",
                () -> fateOf(new WeakReference<>(hidden(MethodHandles.Lookup.ClassOption.STRONG))));
        Report.once("a running frame", () -> instantiate(new Defining().define(Collector.class)).getAsInt() == 1);
        Report.once("an old trace", Unloading::readTraceAfterCollection);
        Report.once("a remembered error", Unloading::failToResolveBelowPlugin);
        Report.once("new receivers", Unloading::replaceReceivers);
    }
}
