package width;

import java.nio.charset.StandardCharsets;
import java.util.Random;

/** Data that is the same in every process. */
final class Inputs {
    static final Random RANDOM = new Random(1);

    private Inputs() {}

    static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int size) {
        return RANDOM.ints(size).toArray();
    }

    static double[] doubles(int size) {
        return RANDOM.doubles(size, 0.1, 10).toArray();
    }

    /** Words from a small vocabulary, which compress about as well as prose. */
    static byte[] text(int size) {
        StringBuilder text = new StringBuilder();
        while (text.length() < size) {
            int word = RANDOM.nextInt(1 + RANDOM.nextInt(2000));
            text.append(Integer.toString(word * 7919, Character.MAX_RADIX)).append(' ');
        }
        return text.substring(0, size).getBytes(StandardCharsets.US_ASCII);
    }
}
