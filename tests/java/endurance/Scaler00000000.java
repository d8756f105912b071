package endurance;

/** A template for {@link Generated}. */
public class Scaler00000000 implements Scaler {
    private static final long[] FACTOR = {Long.parseLong("00000000")};
    private static final long CONSTANT_FACTOR = FACTOR[0];
    private static long[] lastTerm;

    @Override
    public long scale(long value) {
        return value * CONSTANT_FACTOR;
    }

    /** In a long loop the array is virtual, until the last iteration deoptimizes and has it made and locked. */
    @Override
    public long scaleAll(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            long[] term = {scaleInSomeWay(i)};
            synchronized (term) {
                if (i == count - 1) {
                    lastTerm = term;
                }
                sum += term[0];
            }
        }
        return sum;
    }

    private long scaleInSomeWay(int value) {
        return switch (value % 3) {
            case 0 -> scale(value);
            case 1 -> value * FACTOR[0];
            default -> -scale(-value);
        };
    }

    @Override
    public void fail() {
        throw new IllegalStateException("00000000");
    }
}
