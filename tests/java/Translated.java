import java.lang.invoke.MethodHandle;

/** Small methods whose register code and liveness the tests spell out. */
public final class Translated {
    int count;
    boolean flag;
    Translated next;

    static long sum(int[] values) {
        long total = 0;
        for (int i = 0; i < values.length; i++) {
            total += values[i];
        }
        return total;
    }

    static int postIncrement(int[] values, int i) {
        return values[i++] + i;
    }

    static boolean less(double a, double b) {
        return a < b;
    }

    void choose(int a, int b) {
        count = a > 0 ? a + b : 7;
    }

    void setFlags(boolean unknown, boolean[] flags) {
        flag = count == 0;
        flag = unknown;
        flags[0] = true;
    }

    static Translated make(Object object) {
        Translated made = new Translated();
        made.next = made = (Translated) object;
        return made;
    }

    synchronized int guarded(Object fallback) {
        try {
            return next.count;
        } catch (NullPointerException e) {
            return fallback.hashCode();
        }
    }

    static int exact(MethodHandle handle) throws Throwable {
        return (int) handle.invokeExact(2L);
    }

    static int sparse(int key) {
        return switch (key) {
            case -5 -> 1;
            case 1000 -> 2;
            default -> 3;
        };
    }
}
