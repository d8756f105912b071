package patterns;

import java.util.Random;
import java.util.function.IntFunction;

/** A loop over a fixed sequence of items. Every pass gives the same result. */
public abstract class Pattern {
    /** More than a branch predictor can learn by heart. */
    public static final int ITEMS = 1 << 16;
    private static final int ITEMS_PER_RUN = 256;
    private static final int OBJECTS_PER_KIND = 4;

    final Random random = new Random(1);

    abstract int run(int from, int to);

    public final int pass() {
        int checksum = 0;
        for (int from = 0; from < ITEMS; from += ITEMS_PER_RUN) {
            checksum = 31 * checksum + run(from, from + ITEMS_PER_RUN);
        }
        return checksum;
    }

    /** Fills the items with the kinds in turn. */
    final <T> T[] inTurn(T[] items, int kinds, IntFunction<T> create) {
        int pool = kinds * OBJECTS_PER_KIND;
        for (int i = 0; i < items.length; i++) {
            items[i] = i < pool ? create.apply(i % kinds) : items[i % pool];
        }
        return items;
    }

    final <T> T[] atRandom(T[] items, int kinds, IntFunction<T> create) {
        T[] pool = inTurn(items.clone(), kinds, create);
        for (int i = 0; i < items.length; i++) {
            items[i] = pool[random.nextInt(pool.length)];
        }
        return items;
    }
}
