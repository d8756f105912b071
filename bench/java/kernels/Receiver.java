package kernels;

/** What the kernels call with invokevirtual. Its subclasses come from {@link ReceiverClasses}. */
abstract class Receiver {
    /** A callee reads this, so that it needs its receiver. */
    int step;

    public abstract int apply(int value);
}
