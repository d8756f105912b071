package kernels;

/** What the kernels call with invokeinterface. */
interface Operation {
    int apply(int value);
}
