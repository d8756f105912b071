package kernels;

import java.util.Arrays;
import java.util.Random;

/** The receivers that a call site meets, in order. */
final class Sequence {
    /** Longer than a branch predictor can learn, yet small enough for the second-level cache. */
    static final int LENGTH = 1 << 15;

    private static final double DOMINANT_SHARE = 0.9;

    final Receiver[] receivers = new Receiver[LENGTH];
    /** The same objects. */
    final Operation[] operations;

    /**
     * In {@code cyclic} order each instance comes in turn, in {@code skewed} order the first comes nine times in ten
     * and otherwise any, and in {@code random} order all have equal chances.
     */
    Sequence(Receiver[] instances, String order, long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < LENGTH; i++) {
            int choice = switch (order) {
                case "cyclic" -> i % instances.length;
                case "skewed" -> random.nextDouble() < DOMINANT_SHARE ? 0 : random.nextInt(instances.length);
                case "random" -> random.nextInt(instances.length);
                default -> throw new IllegalArgumentException("unknown order: " + order);
            };
            receivers[i] = instances[choice];
        }
        operations = Arrays.copyOf(receivers, LENGTH, Operation[].class);
    }
}
