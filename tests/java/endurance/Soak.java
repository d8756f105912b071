package endurance;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Eight threads define classes, call them through shared sites in every way there is, and drop them. Each sum is
 * checked against a formula. Usage: Soak SECONDS. The status is 1 if a sum is wrong or memory grows.
 */
public final class Soak {
    private static final int THREADS = 8;
    private static final int SHARED_PLUGINS = 64;
    private static final int MOST_RECEIVERS = 12;
    private static final int NUMBERS = 99_999_999;
    private static final int SAMPLES = 60;
    /** In a shorter run the VM is still warming up. */
    private static final int SECONDS_TO_JUDGE_MEMORY = 60;
    private static final double ALLOWED_GROWTH = 0.02;

    private record Plugin(Scaler scaler, int number) {}

    private record Pair(long first, long second) {}

    /** Nothing but the trace refers to the class that threw. */
    private record Failure(Throwable thrown, int number) {}

    private static final Generated SCALERS = new Generated("Scaler");
    private static final AtomicReferenceArray<Plugin> PLUGINS = new AtomicReferenceArray<>(SHARED_PLUGINS);
    private static final AtomicInteger DEFINED = new AtomicInteger();
    private static final AtomicLong CHECKED = new AtomicLong();
    private static volatile boolean isOver;
    private static volatile Pair escaped;

    private final SplittableRandom random;
    private final Failure[] failures = new Failure[256];
    private final Object[] garbage = new Object[256];

    private Soak(int seed) {
        random = new SplittableRandom(seed);
    }

    private static void check(String what, long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError(what + " gave " + actual + " in place of " + expected);
        }
        CHECKED.incrementAndGet();
    }

    private static long sumBelow(long count) {
        return count * (count - 1) / 2;
    }

    private static Plugin newPlugin(boolean isHidden) throws ReflectiveOperationException {
        int number = 1 + DEFINED.getAndIncrement() % NUMBERS;
        Class<?> type = isHidden ? SCALERS.hidden(number) : SCALERS.inOwnLoader(number);
        return new Plugin((Scaler) type.getConstructor().newInstance(), number);
    }

    /** The pair is virtual in optimized code, so a new receiver deoptimizes a frame that must make and lock it. */
    private static long scaleInPair(Scaler scaler, long value, boolean escapes) {
        Pair pair = new Pair(value, -value);
        synchronized (pair) {
            long scaled = scaler.scale(pair.first());
            if (escapes) {
                escaped = pair;
            }
            return scaled + pair.first() + pair.second();
        }
    }

    private static long callInTurn(Scaler[] scalers, int turns, int escapingTurn) {
        long sum = 0;
        for (int turn = 0; turn < turns; turn++) {
            for (Scaler scaler : scalers) {
                sum += scaleInPair(scaler, turn, turn == escapingTurn);
            }
        }
        return sum;
    }

    private void callThroughSharedSites() {
        Scaler[] scalers = new Scaler[1 + random.nextInt(MOST_RECEIVERS)];
        long factors = 0;
        for (int i = 0; i < scalers.length; i++) {
            Plugin plugin = PLUGINS.get(random.nextInt(SHARED_PLUGINS));
            scalers[i] = plugin.scaler();
            factors += plugin.number();
        }
        int turns = random.nextInt(2000);
        check("shared sites", callInTurn(scalers, turns, random.nextInt(1_000_000)), factors * sumBelow(turns));
    }

    private void loopInside(Plugin plugin) {
        int count = random.nextInt(16) == 0 ? 500_000 : 500;
        check("a plugin's loop", plugin.scaler().scaleAll(count), plugin.number() * sumBelow(count));
    }

    /** After enough calls the library generates a lambda form for this one handle. */
    private static void callThroughHandle(Plugin plugin) throws Throwable {
        final int calls = 300;
        MethodType type = MethodType.methodType(long.class, long.class);
        MethodHandle handle = MethodHandles.publicLookup().findVirtual(plugin.scaler().getClass(), "scale", type);
        MethodHandle bound = handle.bindTo(plugin.scaler());
        long sum = 0;
        for (long value = 0; value < calls; value++) {
            sum += (long) bound.invokeExact(value);
        }
        check("a method handle", sum, plugin.number() * sumBelow(calls));
    }

    /** After enough calls the library generates an accessor, in a loader of its own. */
    private static void callReflectively(Plugin plugin) throws ReflectiveOperationException {
        final int calls = 30;
        Method method = plugin.scaler().getClass().getMethod("scale", long.class);
        long sum = 0;
        for (long value = 0; value < calls; value++) {
            sum += (Long) method.invoke(plugin.scaler(), value);
        }
        check("reflection", sum, plugin.number() * sumBelow(calls));
    }

    private void replaceFailure(Plugin plugin) {
        int index = random.nextInt(failures.length);
        if (failures[index] != null) {
            String thrower = failures[index].thrown().getStackTrace()[0].getClassName();
            check("an old trace", Long.parseLong(thrower.replaceAll("\\D", "")), failures[index].number());
        }
        try {
            plugin.scaler().fail();
        } catch (IllegalStateException e) {
            failures[index] = new Failure(e, plugin.number());
        }
    }

    private void runRound() throws Throwable {
        boolean isHidden = random.nextInt(4) == 0;
        Plugin plugin = newPlugin(isHidden);
        PLUGINS.set(random.nextInt(SHARED_PLUGINS), plugin);
        garbage[random.nextInt(garbage.length)] = new long[random.nextInt(1000)];
        callThroughSharedSites();
        switch (random.nextInt(isHidden ? 3 : 4)) {
            case 0 -> loopInside(plugin);
            case 1 -> callThroughHandle(plugin);
            case 2 -> callReflectively(plugin);
            default -> replaceFailure(plugin);
        }
    }

    private void run() {
        try {
            while (!isOver) {
                runRound();
            }
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static long median(long[] samples, int from, int to) {
        long[] part = Arrays.copyOfRange(samples, from, to);
        Arrays.sort(part);
        return part[part.length / 2];
    }

    private static long[] sampleMemory(int seconds) throws InterruptedException, IOException {
        long[] samples = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            Thread.sleep(1000L * seconds / SAMPLES);
            samples[i] = ProcessUsage.residentKiB();
        }
        return samples;
    }

    /** The first half is for warming up. Medians hide where in a collection's cycle a sample fell. */
    private static boolean isMemoryFlat(long[] samples) {
        int quarter = SAMPLES / 4;
        long[] medians = new long[4];
        Arrays.setAll(medians, i -> median(samples, i * quarter, (i + 1) * quarter));
        System.out.println("resident KiB in each quarter: " + Arrays.toString(medians));
        return medians[3] <= medians[2] * (1 + ALLOWED_GROWTH);
    }

    public static void main(String[] args) throws Exception {
        int seconds = Integer.parseInt(args[0]);
        for (int i = 0; i < SHARED_PLUGINS; i++) {
            PLUGINS.set(i, newPlugin(false));
        }
        List<Thread> threads = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Thread thread = new Thread(new Soak(seed)::run);
            threads.add(thread);
            thread.start();
        }
        long[] samples = sampleMemory(seconds);
        isOver = true;
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(DEFINED + " classes, " + CHECKED + " sums, all right");
        boolean isFlat = isMemoryFlat(samples);
        if (seconds < SECONDS_TO_JUDGE_MEMORY) {
            System.out.println("too short to judge memory");
        } else {
            System.out.println(isFlat ? "memory is flat" : "MEMORY GROWS");
            System.exit(isFlat ? 0 : 1);
        }
    }
}
