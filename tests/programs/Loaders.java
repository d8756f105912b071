import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.IntSupplier;

/** Delegation, classes of one name in several loaders, hidden classes, and the errors of loading. */
public class Loaders {
    public static class Counter implements IntSupplier {
        static int count;

        @Override
        public int getAsInt() {
            return ++count;
        }
    }

    public static class Needy implements IntSupplier {
        @Override
        public int getAsInt() {
            return new Counter().getAsInt();
        }
    }

    /** Defines one class itself, and leaves only the JDK's classes to its parent. */
    static class Isolating extends ClassLoader {
        private final String ownClass;
        int refusals;

        Isolating(String ownClass) {
            super("isolating", ClassLoader.getPlatformClassLoader());
            this.ownClass = ownClass;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.equals(ownClass)) {
                refusals++;
                throw new ClassNotFoundException(name);
            }
            return define(name, bytesOf(name));
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        IntSupplier instantiate() throws ReflectiveOperationException {
            return (IntSupplier) loadClass(ownClass).getConstructor().newInstance();
        }
    }

    static final String COUNTER = "Loaders$Counter";

    static byte[] bytesOf(String className) {
        try (InputStream stream = ClassLoader.getSystemResourceAsStream(className + ".class")) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static int[] separateStatics() throws ReflectiveOperationException {
        IntSupplier first = new Isolating(COUNTER).instantiate();
        IntSupplier second = new Isolating(COUNTER).instantiate();
        return new int[] {first.getAsInt(), first.getAsInt(), second.getAsInt()};
    }

    static String failedResolutionSticks() throws ReflectiveOperationException {
        Isolating loader = new Isolating("Loaders$Needy");
        IntSupplier needy = loader.instantiate();
        int errors = 0;
        for (int attempt = 0; attempt < 5; attempt++) {
            try {
                needy.getAsInt();
            } catch (NoClassDefFoundError e) {
                errors++;
            }
        }
        return errors + " errors, " + loader.refusals + " search";
    }

    static Class<?> defineTwice() {
        Isolating loader = new Isolating(COUNTER);
        loader.define(COUNTER, bytesOf(COUNTER));
        try {
            return loader.define(COUNTER, bytesOf(COUNTER));
        } catch (LinkageError e) {
            return e.getClass();
        }
    }

    static Object[] hiddenClass() throws ReflectiveOperationException {
        Class<?> hidden = MethodHandles.lookup()
                .defineHiddenClass(bytesOf(COUNTER), true, MethodHandles.Lookup.ClassOption.NESTMATE)
                .lookupClass();
        IntSupplier counter = (IntSupplier) hidden.getConstructor().newInstance();
        return new Object[] {
            hidden.isHidden(), hidden.getName().startsWith(COUNTER + "/0x"), hidden.getNestHost(), counter.getAsInt(),
        };
    }

    public static void main(String[] args) {
        Report.repeat("boot", () -> String.class.getClassLoader() + " " + String.class.getModule());
        Report.repeat("platform", () -> java.sql.Date.class.getClassLoader().getName());
        Report.repeat("application", () -> Loaders[].class.getClassLoader().getName());
        Report.repeat("separate statics", Loaders::separateStatics);
        Report.repeat("same name, other class", () -> new Isolating(COUNTER).instantiate() instanceof Counter);
        Report.repeat("failed resolution sticks", Loaders::failedResolutionSticks);
        Report.repeat("defined twice", Loaders::defineTwice);
        Report.repeat("hidden class", Loaders::hiddenClass);
        Report.repeat("absent", () -> Class.forName("no.such.Class"));
        Report.repeat("array by name", () -> Class.forName("[[Ljava.lang.String;").getSimpleName());
        Report.repeat("truncated", () -> new Isolating("").define(COUNTER, Arrays.copyOf(bytesOf(COUNTER), 40)));
        Report.repeat("system package", () -> Object.class.getPackage().getName());
        Report.repeat("packages beside a boot proxy's", () -> {
            Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
            return Arrays.stream(Package.getPackages()).map(Package::getName).noneMatch(name -> name.contains("proxy"));
        });
    }
}
