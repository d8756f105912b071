package natives;

/** The Java side of the JNI tests, which register the native methods. */
public class Peer {
    static long shared = 7;

    boolean flag;
    byte tiny;
    char letter;
    double ratio;
    Object link;

    public static class Child extends Peer {
        @Override
        String kind() {
            return "child";
        }
    }

    Peer() {}

    Peer(char letter, float ratio) {
        this.letter = letter;
        this.ratio = ratio;
    }

    String kind() {
        return "peer";
    }

    static String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return new StringBuilder().append(z).append(' ').append(b).append(' ').append((int) c).append(' ').append(s)
            .append(' ').append(i).append(' ').append(j).append(' ').append(f).append(' ').append(d).append(' ')
            .append(o).toString();
    }

    static String describeThread() {
        Thread current = Thread.currentThread();
        return String.join(" ", current.getName(), current.getThreadGroup().getName(), String.valueOf(current.isDaemon()));
    }

    static native double sum(byte a, char b, short c, int d, long e, float f, double g, int h, int i, long j);

    static native boolean isSet();

    static native byte asByte(int bits);

    static native char asChar(int bits);

    static native short asShort(int bits);

    static native int descend(int depth);

    static native void unbound(int[] numbers, String text);

    static native void under_sc\u00f6re$();

    synchronized native boolean ownsLock();
}
