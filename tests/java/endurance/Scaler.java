package endurance;

/** What the generated classes do: each multiplies by its own number, so a call that goes astray shows in a sum. */
public interface Scaler {
    long scale(long value);

    /** The sum of scale(i) for all i below the count. */
    long scaleAll(int count);

    void fail();
}
