import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.Random;

/** Sequences of receivers, drawn from any number of classes. */
final class Receivers {
    /** Longer than a branch predictor can learn, yet small enough for the second-level cache. */
    static final int LENGTH = 1 << 15;

    private static final double DOMINANT_SHARE = 0.9;

    enum Order {
        /** Each class in turn. */
        CYCLIC,
        /** The first class nine times in ten, and otherwise any. */
        SKEWED,
        /** Any class, with equal chances. */
        RANDOM
    }

    /** The pattern of every receiver class. Each copy of its class file is a class with a method of its own. */
    static final class Adder extends Receiver {
        private final int step;

        Adder(int step) {
            this.step = step;
        }

        @Override
        public int apply(int value) {
            return value + step;
        }
    }

    private Receivers() {}

    static Receiver[] sequence(int classes, Order order, long seed) throws IOException, ReflectiveOperationException {
        Receiver[] instances = oneOfEachClass(classes);
        Random random = new Random(seed);
        Receiver[] sequence = new Receiver[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            int choice = switch (order) {
                case CYCLIC -> i % classes;
                case SKEWED -> random.nextDouble() < DOMINANT_SHARE ? 0 : random.nextInt(classes);
                case RANDOM -> random.nextInt(classes);
            };
            sequence[i] = instances[choice];
        }
        return sequence;
    }

    private static Receiver[] oneOfEachClass(int classes) throws IOException, ReflectiveOperationException {
        byte[] pattern;
        try (InputStream file = Receivers.class.getResourceAsStream("Receivers$Adder.class")) {
            pattern = file.readAllBytes();
        }
        Receiver[] instances = new Receiver[classes];
        for (int i = 0; i < classes; i++) {
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(pattern, true, ClassOption.STRONG).lookupClass();
            instances[i] = (Receiver) copy.getDeclaredConstructor(int.class).newInstance(i + 1);
        }
        return instances;
    }
}
