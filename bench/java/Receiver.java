/** What the kernels call with invokevirtual. */
abstract class Receiver implements Operation {
    @Override
    public abstract int apply(int value);
}
