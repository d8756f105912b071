package jit;

/** Small methods whose graphs the tests look at. */
public final class Snippets {
    interface Sized {
        int size();
    }

    static final class Small implements Sized {
        @Override
        public int size() {
            return 1;
        }
    }

    static final class Large implements Sized {
        @Override
        public int size() {
            return 1000;
        }
    }

    static final int LIMIT = Integer.parseInt("41");

    int first;
    int second;
    volatile int shared;

    /** Links every instruction and fills the caches. */
    static void warmUp() {
        Snippets one = new Snippets();
        loadTwice(one);
        loadAroundStores(one, one);
        loadVolatileTwice(one);
        castAfterTest("text");
        branchOnCallee(1);
        sizeOf(new Small());
        sizeOf(new Large());
        pastLimit();
        sumOrThrow(new int[1]);
    }

    static int loadTwice(Snippets a) {
        return a.first + a.first;
    }

    static int loadAroundStores(Snippets a, Snippets b) {
        int sum = a.first + a.second;
        b.first = 1;
        return sum + a.first + a.second;
    }

    static int loadVolatileTwice(Snippets a) {
        return a.shared + a.shared;
    }

    static Object castAfterTest(Object object) {
        return object instanceof CharSequence ? (CharSequence) object : null;
    }

    static boolean isSmall(int value) {
        return value < 10;
    }

    static int branchOnCallee(int value) {
        return isSmall(value) ? value + 1 : value - 1;
    }

    static int unusedProduct(int value) {
        int product = value * value;
        return value;
    }

    static int seventh(int value) {
        return value / 7;
    }

    static int sizeOf(Sized sized) {
        return sized.size();
    }

    static int pastLimit() {
        return LIMIT + 1;
    }

    static int sumOrThrow(int[] values) {
        int sum = 0;
        for (int value : values) {
            if (value < 0) {
                throw new IllegalArgumentException();
            }
            sum += value;
        }
        return sum;
    }
}
