package snapshot;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import javax.tools.ToolProvider;

/** Prints what a program can see of its process and of the boot. */
public final class World {
    /** For -Djava.system.class.loader, which runs it before the boot has ended. */
    public static final class SystemLoader extends ClassLoader {
        public SystemLoader(ClassLoader parent) {
            super("own", parent);
            System.out.println(Thread.currentThread().getContextClassLoader() == null ? "no context yet" : "context");
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args.length == 0 ? "" : args[0]) {
            case "order" -> System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17));
            case "late" -> setPropertiesLate();
            case "collect" -> collect();
            default -> describe();
        }
    }

    private static void describe() throws Exception {
        System.out.println(new TreeMap<>(System.getProperties()));
        System.out.println(System.getenv("MARK"));
        System.out.println(new File("a").getAbsolutePath() + " " + Path.of("a").toAbsolutePath());
        System.out.println(Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT));
        System.out.println(Charset.defaultCharset() + " \u00e9\u20ac " + String.format("%,.1f", 1234.5));
        System.out.println(TimeZone.getDefault().getID());
        System.out.println(Runtime.getRuntime().availableProcessors() + " " + Runtime.getRuntime().maxMemory());
        System.out.println(directBufferFits() + " " + String.class.desiredAssertionStatus());
        describeModules();
        describeLoaders();
        describeThreads();
    }

    private static boolean directBufferFits() {
        try {
            return ByteBuffer.allocateDirect(2 << 20).isDirect();
        } catch (OutOfMemoryError error) {
            return false;
        }
    }

    private static void describeModules() {
        Module own = World.class.getModule();
        Module base = String.class.getModule();
        System.out.println(ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList());
        System.out.println(base.isOpen("java.lang", own) + " " + base.isExported("sun.nio.ch", own));
    }

    private static void describeLoaders() {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        System.out.println(system.getName() + " " + (system == Thread.currentThread().getContextClassLoader()));
        System.out.println(system.getResource("snapshot/World.class") + " " + system.getResource("extra.txt"));
        Object compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler != null) {
            Class<?> type = compiler.getClass();
            System.out.println(type.getModule() + " " + type.getProtectionDomain().getCodeSource().getLocation());
            System.out.println(Arrays.stream(system.getDefinedPackages()).map(Package::getName).sorted().toList());
        }
        Runnable first = () -> {};
        System.out.println(first.getClass().isHidden());
    }

    private static void describeThreads() {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getId() + " " + main.getThreadGroup().activeCount());
        Thread.getAllStackTraces().keySet().stream().map(World::describe).sorted().forEach(System.out::println);
        System.out.println(new Thread().getName() + " " + new Thread().getId());
    }

    private static String describe(Thread thread) {
        return thread + " " + thread.getId() + " " + (thread.getContextClassLoader() != null);
    }

    /** Each of these is read once, when its class is first used. */
    private static void setPropertiesLate() {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
        System.setProperty("user.timezone", "Asia/Tokyo");
        System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
        Integer[] numbers = new Integer[1000];
        Arrays.setAll(numbers, index -> index * 7919 % 1000);
        // Only the legacy sort puts up with this comparator.
        Arrays.sort(numbers, (a, b) -> (a ^ b) % 3 - 1);
        System.out.println(ForkJoinPool.getCommonPoolParallelism() + " " + TimeZone.getDefault().getID());
    }

    /** Shrinks the heap into the part that was mapped, and grows it again. */
    private static void collect() {
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            ManagementFactory.getMemoryMXBean().gc();
            for (long element : new long[1 << 20]) {
                sum |= element;
            }
        }
        System.out.println(sum);
    }
}
