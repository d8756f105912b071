import java.util.Arrays;
import java.util.Random;

/** System.arraycopy and Object.clone. */
public class Copies {
    static class Sheep implements Cloneable {
        long weight = 1L << 40;
        String name = "Dolly";

        Sheep copy() throws CloneNotSupportedException {
            return (Sheep) clone();
        }
    }

    static class Lamb extends Sheep {
        static int born;

        volatile boolean isShorn = true;
        float wool = 0.25f;
        char mark = '\uFFFE';
    }

    static class Goat {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void copy(String label, Object source, int from, Object target, int to, int length) {
        Report.failure(label, () -> System.arraycopy(source, from, target, to, length));
    }

    /** Counts the copies within one array that differ from a copy through a second array. */
    static int wrongOverlaps() {
        Random random = new Random(1);
        int wrong = 0;
        for (int trial = 0; trial < 200; trial++) {
            Integer[] actual = new Integer[80];
            Arrays.setAll(actual, i -> i);
            Integer[] expected = actual.clone();
            int length = random.nextInt(70);
            int from = random.nextInt(10);
            int to = random.nextInt(10);
            for (int i = 0; i < length; i++) {
                expected[to + i] = actual[from + i];
            }
            System.arraycopy(actual, from, actual, to, length);
            wrong += Arrays.equals(expected, actual) ? 0 : 1;
        }
        return wrong;
    }

    static Object cloneHasItsOwnHeader() throws CloneNotSupportedException {
        Sheep original = new Sheep();
        int hash = original.hashCode();
        synchronized (original) {
            Sheep copy = original.copy();
            return Arrays.asList(copy.weight, copy.name, Thread.holdsLock(copy), copy.hashCode() == hash);
        }
    }

    static Object cloneKeepsEveryField() throws CloneNotSupportedException {
        Lamb original = new Lamb();
        Lamb copy = (Lamb) original.copy();
        original.weight = 0;
        return Arrays.asList(copy.weight, copy.name, copy.isShorn, copy.wool, (int) copy.mark);
    }

    public static void main(String[] args) {
        copy("null", null, 0, new int[1], 0, 0);
        copy("source is no array", "text", 0, new int[1], 0, 0);
        copy("target is no array", new int[1], 0, "text", 0, 0);
        copy("other primitive", new byte[1], 0, new boolean[1], 0, 0);
        copy("primitives to objects", new int[1], 0, new Object[1], 0, 0);
        copy("objects to primitives", new String[1], 0, new long[1], 0, 0);
        copy("negative source", new int[3], -1, new int[4], -2, 1);
        copy("negative target", new String[3], 0, new String[4], -2, 1);
        copy("negative length", new int[3], 0, new int[4], 0, -1);
        copy("past the source", new Object[3], 2, new Object[4], 0, 2);
        copy("past the target", new char[9], 0, new char[4], 3, 2);
        copy("end overflows", new int[3], Integer.MAX_VALUE, new int[4], 0, Integer.MAX_VALUE);
        copy("nothing at the end", new int[3], 3, new int[4], 4, 0);
        copy("unrelated nulls", new String[1], 0, new Integer[1], 0, 1);
        copy("unrelated elements", new String[] {"a"}, 0, new Integer[1], 0, 1);

        String[] partial = new String[3];
        copy("one misfit", new Object[] {"a", 2, "c"}, 0, partial, 0, 3);
        Report.once("copied before it", () -> partial);
        Report.once("wrong overlaps", Copies::wrongOverlaps);

        Report.repeat("cloned object", Copies::cloneHasItsOwnHeader);
        Report.repeat("cloned subclass", Copies::cloneKeepsEveryField);
        Report.repeat("cloned arrays", () -> new Object[] {new byte[] {1, 2, 3}.clone(), new double[] {0.5}.clone(),
            new String[] {"a", null}.clone(), new long[0].clone()});
        Report.repeat("not cloneable", () -> new Goat().copy());
    }
}
