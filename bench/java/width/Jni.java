package width;

/** Calls into bench/jni_kernels.cpp, and back. */
public final class Jni {
    static {
        System.loadLibrary("jni_kernels");
    }

    private final int field = Inputs.RANDOM.nextInt();

    private Jni() {}

    private static native int add(int a, int b);

    private native double mix(long a, double b, Object c, float d, int e, int f, int g, int h);

    private native int readField();

    private static native int sum(int[] values);

    private static native String echo(String text);

    private static native int callBack(int times);

    private static int next(int value) {
        return value + 1;
    }

    public static Job call() {
        return () -> add(1, 2);
    }

    public static Job manyArguments() {
        Jni receiver = new Jni();
        return () -> (int) receiver.mix(1, 2, receiver, 3, 4, 5, 6, 7);
    }

    public static Job field() {
        return new Jni()::readField;
    }

    public static Job array(int size) {
        int[] values = Inputs.ints(size);
        return () -> sum(values);
    }

    public static Job string(int size) {
        String text = "x".repeat(size);
        return () -> echo(text).length();
    }

    public static Job upcalls(int times) {
        return () -> callBack(times);
    }
}
