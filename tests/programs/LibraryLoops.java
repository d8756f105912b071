import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Library methods for which compiled code has routines of its own, at every length around the sizes of vectors. */
public class LibraryLoops {
    private static final int TRIALS = 8_000;
    private static final int LONGEST = 100;

    interface Trial {
        Object run(Random random);
    }

    static final class Sheep implements Cloneable {
        long weight;
        String name;

        Sheep copy() {
            try {
                return (Sheep) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** Of few different letters, so that searches and comparisons get far. */
    static String text(Random random, int length) {
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) {
            letters[i] = random.nextInt(8) == 0 ? 'b' : 'a';
        }
        if (length > 0 && random.nextBoolean()) {
            letters[random.nextInt(length)] = random.nextBoolean() ? '\u00e9' : '\u8061';
        }
        return new String(letters);
    }

    static String text(Random random) {
        return text(random, random.nextInt(LONGEST));
    }

    /** The same but for one letter at most. */
    static String variantOf(Random random, String text) {
        StringBuilder variant = new StringBuilder(text);
        if (!text.isEmpty() && random.nextBoolean()) {
            variant.setCharAt(random.nextInt(text.length()), '\u00ff');
        }
        return variant.substring(0, random.nextInt(4) == 0 ? text.length() / 2 : text.length());
    }

    static byte[] bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(LONGEST)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Nearly always within the length. */
    static int index(Random random, int length) {
        return random.nextInt(2000) == 0 ? random.nextInt(length + 6) - 3 : random.nextInt(length + 1);
    }

    static Object compare(Random random) {
        String text = text(random);
        String variant = variantOf(random, text);
        return new int[] {text.equals(variant) ? 1 : 0, text.compareTo(variant), variant.compareTo(text),
            text.hashCode(), Arrays.mismatch(text.toCharArray(), variant.toCharArray())};
    }

    static Object search(Random random) {
        String text = text(random);
        String wanted = text(random, random.nextInt(6));
        int from = index(random, text.length());
        return new int[] {text.indexOf(wanted), text.indexOf(wanted, from), text.indexOf('b', from),
            text.indexOf('\u00e9'), text.indexOf('\u8061'), text.indexOf('a' - 0x10000),
            new StringBuilder(text).indexOf(wanted, from)};
    }

    static Object transcode(Random random) {
        String text = text(random);
        char[] letters = new char[LONGEST];
        text.getChars(index(random, text.length()), text.length(), letters, index(random, LONGEST - text.length()));
        return new Object[] {letters, text.getBytes(StandardCharsets.ISO_8859_1),
            new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
            text.concat("\u8061").substring(index(random, text.length()), text.length()),
            StandardCharsets.US_ASCII.encode(CharBuffer.wrap(letters)).array(),
            StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(letters)).array()};
    }

    static Object copy(Random random) {
        byte[] bytes = bytes(random);
        int count = index(random, bytes.length);
        int room = Math.max(bytes.length - count, 0);
        System.arraycopy(bytes, index(random, room), bytes, index(random, room), count);
        return bytes;
    }

    static Object copyFew(Random random) {
        byte[] bytes = Arrays.copyOf(bytes(random), 40);
        System.arraycopy(bytes, index(random, 37), bytes, index(random, 37), 3);
        System.arraycopy(bytes, index(random, 33), bytes, index(random, 33), 7);
        System.arraycopy(bytes, index(random, 11), bytes, index(random, 11), 29);
        char[] letters = text(random, 12).toCharArray();
        System.arraycopy(letters, index(random, 7), letters, index(random, 7), 5);
        String[] words = {"a", "b", "c", "d"};
        System.arraycopy(words, index(random, 1), words, index(random, 1), 3);
        return new Object[] {bytes, letters, words, Arrays.copyOf(words, index(random, 6))};
    }

    static Object fill(Random random) {
        int length = random.nextInt(LONGEST);
        int from = index(random, length);
        byte[] bytes = new byte[length];
        char[] letters = new char[length];
        float[] floats = new float[length];
        long[] longs = new long[length];
        Object[] objects = new Object[length];
        Arrays.fill(bytes, from, length, (byte) random.nextInt());
        Arrays.fill(letters, 0, from, (char) random.nextInt());
        Arrays.fill(floats, random.nextFloat());
        Arrays.fill(longs, from / 2, from, random.nextLong());
        Arrays.fill(objects, "x");
        Arrays.fill(objects, from, length, null);
        return new Object[] {bytes, letters, floats, longs, objects};
    }

    static Object reflect(Random random) {
        Class<?>[] classes = {int.class, String.class, Runnable.class, long[].class, Object.class};
        Class<?> first = classes[random.nextInt(classes.length)];
        Class<?> second = classes[random.nextInt(classes.length)];
        Object array = Array.newInstance(first, index(random, LONGEST));
        Sheep sheep = new Sheep();
        sheep.weight = random.nextLong();
        sheep.name = text(random);
        return new Object[] {array.getClass().getName(), Array.getLength(array), first.isInterface(),
            first.isAssignableFrom(second), sheep.copy().weight, sheep.copy().name, bytes(random).clone(),
            new WeakReference<Object>(first).refersTo(second), StrictMath.log(random.nextDouble())};
    }

    static void report(String label, Trial trial) {
        Random random = new Random(label.hashCode());
        long hash = 0;
        int failures = 0;
        for (int i = 0; i < TRIALS; i++) {
            try {
                hash = hash * 31 + Arrays.deepHashCode(new Object[] {trial.run(random)});
            } catch (IndexOutOfBoundsException | IllegalArgumentException | NegativeArraySizeException e) {
                hash = hash * 31 + e.getClass().getName().hashCode();
                failures++;
            }
        }
        System.out.println(label + ": " + hash + " with " + failures + " failures");
    }

    public static void main(String[] args) {
        report("compare", LibraryLoops::compare);
        report("search", LibraryLoops::search);
        report("transcode", LibraryLoops::transcode);
        report("copy", LibraryLoops::copy);
        report("copy few", LibraryLoops::copyFew);
        report("fill", LibraryLoops::fill);
        report("reflect", LibraryLoops::reflect);
    }
}
