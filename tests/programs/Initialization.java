import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** When classes are initialised, in what order, and what happens if that fails or two threads race (JLS 12.4). */
public class Initialization {
    static final List<String> LOG = new ArrayList<>();
    static final CountDownLatch SLOW_HAS_STARTED = new CountDownLatch(1);

    static int note(String event) {
        LOG.add(event);
        return LOG.size();
    }

    interface Plain {
        int ORDER = note("Plain");
    }

    interface WithDefault {
        int ORDER = note("WithDefault");

        default void method() {}
    }

    static class Base {
        static int inherited = note("Base");
    }

    static class Derived extends Base implements Plain, WithDefault {
        static final String CONSTANT = "constant";
        static int own = note("Derived");
    }

    static class Rare {
        static int value = note("Rare");
    }

    static class Chicken {
        static int value = Egg.value + 1;
    }

    static class Egg {
        static int value = Chicken.value + 10;
    }

    static class Broken {
        static int value = Integer.parseInt("broken");
    }

    static class Speechless {
        static int value = Optional.<Integer>empty().orElseThrow(() -> new IllegalStateException(""));
    }

    static class Slow {
        static int value;

        static {
            SLOW_HAS_STARTED.countDown();
            // Long enough to be compiled while the class is still being initialised.
            for (int i = 0; i < 200_000; i++) {
                increment();
            }
        }

        static int increment() {
            return ++value;
        }
    }

    static void events(String label, Report.Experiment trigger) {
        Report.once(label, () -> {
            LOG.clear();
            trigger.run();
            return LOG;
        });
    }

    static int touchRareAtTheEnd() {
        int sum = 0;
        for (int i = 0; i <= 20_000; i++) {
            sum += i < 20_000 ? LOG.size() : note("loop ends") + Rare.value;
        }
        return sum;
    }

    static int raceForSlow() throws InterruptedException {
        Thread initializer = new Thread(() -> new Slow());
        initializer.start();
        SLOW_HAS_STARTED.await();
        return Slow.increment();
    }

    static Throwable causeOfLaterFailures() {
        try {
            throw new AssertionError(Speechless.value);
        } catch (NoClassDefFoundError failure) {
            return failure.getCause();
        }
    }

    public static void main(String[] args) {
        events("constant", () -> Derived.CONSTANT);
        events("array and literal", () -> new Derived[1].length + Derived.class.getName());
        events("inherited field", () -> Derived.inherited);
        events("instance", () -> new Derived());
        events("interface field", () -> Plain.ORDER);
        events("again", () -> Derived.own);
        events("from a hot loop", Initialization::touchRareAtTheEnd);
        Report.repeat("cycle", () -> Chicken.value + " " + Egg.value);
        Report.once("first failure", () -> Broken.value);
        Report.repeat("later failures", () -> Broken.value);
        Report.once("an empty message", () -> Speechless.value);
        Report.repeat("its summary", Initialization::causeOfLaterFailures);
        Report.once("the second thread waits", Initialization::raceForSlow);
    }
}
