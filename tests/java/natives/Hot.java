package natives;

import java.util.Arrays;

/** Callers of native methods, which the JNI tests register and run until they are compiled. */
public class Hot {
    private static final Hot INSTANCE = new Hot();
    private static final int[] TABLE = {10, 20};

    private static Runnable duringCall;

    static native boolean asBoolean(long bits);

    static native byte asByte(long bits);

    static native char asChar(long bits);

    static native short asShort(long bits);

    static native int asInt(long bits);

    static native long asLong(long bits);

    static native float asFloat(double value);

    static native double asDouble(float value);

    static native int nulls(Object a, Object b, int c, int d, int e, int f, int g, int h, Object i, Object j);

    static native String leaveOpen();

    /** Calls {@link #meanwhile}, and returns its argument. */
    native Object relay(Object value);

    void meanwhile() {
        if (duringCall != null) {
            duringCall.run();
        }
    }

    static String results() {
        long bits = 0x1234_5678_1234_8586L;
        return Arrays.asList(asBoolean(2) == true, asBoolean(0x100), (int) asByte(bits), (int) asChar(bits),
            (int) asShort(bits), TABLE[asInt(0x7777_0000_0001L)], asLong(-2), asFloat(-0.5), asDouble(0.25f)).toString();
    }

    static String passNulls() {
        return nulls(null, Hot.class, 0, 0, 0, 0, 0, 0, "other", null) + " "
            + nulls(Hot.class, null, 0, 0, 0, 0, 0, 0, null, "other");
    }

    static String callLeaveOpen() {
        return leaveOpen();
    }

    static String relayQuietly() {
        StringBuilder kept = new StringBuilder("fresh");
        try {
            Object returned = INSTANCE.relay(kept);
            return (returned == kept ? kept : null) + " " + INSTANCE.relay(null);
        } catch (IllegalStateException e) {
            StackTraceElement[] trace = e.getStackTrace();
            return "caught in relayQuietly, from " + trace[1].getMethodName() + " " + trace[2].getMethodName() + " "
                + trace[3].getMethodName();
        }
    }

    private static String relayWith(Runnable action) {
        duringCall = action;
        try {
            return relayQuietly();
        } finally {
            duringCall = null;
        }
    }

    static String relayCollecting() {
        return relayWith(System::gc);
    }

    static String relayThrowing() {
        return relayWith(() -> {
            throw new IllegalStateException();
        });
    }

    static String relayForEver() {
        return relayWith(Hot::relayQuietly);
    }

    /** Calls end while a collection is under way. */
    static String relayWhileOthersCollect() {
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 10; i++) {
                System.gc();
            }
        });
        collector.start();
        String result;
        do {
            result = relayQuietly();
        } while (collector.isAlive() && result.equals("fresh null"));
        return result;
    }
}
