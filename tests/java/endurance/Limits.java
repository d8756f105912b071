package endurance;

import java.util.ArrayList;
import java.util.List;

/** Runs into one of the VM's limits, and goes on afterwards. */
public final class Limits {
    private static final Generated SCALERS = new Generated("Scaler");

    private record Filler(Filler next, Object load) {}

    private static final Object LOCK = new Object();
    private static Filler fillers;
    private static long[] escaped;

    private Limits() {}

    private static Scaler useNew(Class<?> type, int number) throws ReflectiveOperationException {
        Scaler scaler = (Scaler) type.getConstructor().newInstance();
        if (scaler.scaleAll(3) != 3L * number) {
            throw new AssertionError(number);
        }
        return scaler;
    }

    /** Returns how many classes fitted. */
    private static int hoardClasses() {
        List<Scaler> hoard = new ArrayList<>();
        while (true) {
            try {
                int number = hoard.size() + 1;
                hoard.add(useNew(SCALERS.inOwnLoader(number), number));
            } catch (ReflectiveOperationException | OutOfMemoryError e) {
                Throwable error = e.getCause() == null ? e : e.getCause();
                System.out.println(error);
                return hoard.size();
            }
        }
    }

    private static void hoardTwice() {
        int first = hoardClasses();
        int second = hoardClasses();
        System.out.println(first > 100 && second > first * 0.8 ? "room came back" : first + " then " + second);
    }

    /** Nothing here fills the heap or asks for a collection. */
    private static void dropClasses(int count) throws ReflectiveOperationException {
        for (int number = 1; number <= count; number++) {
            useNew(number % 2 == 0 ? SCALERS.hidden(number) : SCALERS.inOwnLoader(number), number);
        }
    }

    private static long callGeneration() throws ReflectiveOperationException {
        final int classes = 10;
        long sum = 0;
        for (int number = 1; number <= classes; number++) {
            sum += ((Scaler) SCALERS.inOwnLoader(number).getConstructor().newInstance()).scale(1);
        }
        return sum;
    }

    private static void callGenerations() throws ReflectiveOperationException {
        for (int generation = 0; generation < 100; generation++) {
            callGeneration();
            System.gc();
        }
    }

    private static void deepenHierarchy() {
        Generated links = new Generated("Link");
        Generated.Loader loader = new Generated.Loader();
        Class<?> deepest = LinkPrevious.class;
        try {
            for (int number = 1; ; number++) {
                deepest = loader.define(links.bytes(number, "LinkPrevious", deepest.getSimpleName()));
            }
        } catch (LinkageError e) {
            System.out.println(e);
        }
        System.out.println(deepest.getName() + " " + deepest.getSuperclass().getSuperclass().isAssignableFrom(deepest));
    }

    private static long passThroughArray(long value, boolean escapes) {
        synchronized (LOCK) {
            try {
                long[] array = new long[16];
                array[0] = value;
                if (escapes) {
                    escaped = array;
                }
                return array[0];
            } catch (OutOfMemoryError e) {
                return -1;
            }
        }
    }

    /** Keeping the errors uses up the reserve from which they are made, until the VM can only throw one of its own. */
    private static void fillHeapAndReserve() {
        Throwable[] errors = new Throwable[10_000];
        fillers = new Filler(null, errors);
        for (int count = 0; count < 2 || errors[count - 1] != errors[count - 2]; count++) {
            try {
                while (true) {
                    fillers = new Filler(fillers, null);
                }
            } catch (OutOfMemoryError e) {
                errors[count] = e;
            }
        }
    }

    private static void warmUp() {
        for (int i = 0; i < 20_000; i++) {
            passThroughArray(i, false);
        }
    }

    /** Only a frame that could not be rebuilt gets the error past its own handler. */
    private static void deoptimizeInFullHeap() {
        warmUp();
        fillHeapAndReserve();
        long withoutRoom = passThroughArray(1, false);
        boolean callerGotError = false;
        try {
            passThroughArray(2, true);
        } catch (OutOfMemoryError e) {
            callerGotError = true;
        }
        fillers = null;
        System.out.println("needs no room: " + withoutRoom);
        System.out.println("caller got the error: " + callerGotError);
        System.out.println("lock is held: " + Thread.holdsLock(LOCK));
        System.out.println("afterwards: " + passThroughArray(3, true) + " " + escaped[0]);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "hoard" -> hoardTwice();
            case "drop" -> dropClasses(Integer.parseInt(args[1]));
            case "relearn" -> callGenerations();
            case "deepen" -> deepenHierarchy();
            case "deoptimize" -> deoptimizeInFullHeap();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
