package tooling;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;

/** Hot code for compile commands to act on. */
public class Commanded {
    static final int CALLS = 100_000;

    interface Scale {
        int of(int value);
    }

    record Twice() implements Scale {
        public int of(int value) {
            return value + value;
        }
    }

    record Negated() implements Scale {
        public int of(int value) {
            return -value;
        }
    }

    static void sink(int value) {}

    static void sink(double value) {}

    static void sink(Object value) {}

    static void discardNumbers(int value) {
        sink(value * 1_234_567);
        sink(Math.sqrt(value));
    }

    static void discardObject() {
        sink(new int[] {CALLS});
    }

    static int small(int value) {
        return value + 1;
    }

    /** Larger than -XX:MaxInlineSize=10 and -XX:FreqInlineSize=10 allow. */
    static int large(int value) {
        return ((value ^ 3) * (value | 5)) + ((value >> 7) * (value & 9));
    }

    static int caller(Scale scale, int value) {
        return scale.of(small(value) + large(value));
    }

    static long bytesPerDiscardedObject() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < CALLS; i++) {
            discardObject();
        }
        return (threads.getCurrentThreadAllocatedBytes() - before) / CALLS;
    }

    public static void main(String[] args) {
        Scale[] scales = {new Twice(), new Negated()};
        Random random = new Random(1);
        int sum = 0;
        for (int i = 0; i < CALLS; i++) {
            discardNumbers(i);
            discardObject();
            sum += caller(scales[random.nextInt(2)], i);
        }
        System.out.println("sum " + sum);

        if (args.length > 0) {
            bytesPerDiscardedObject();
            System.out.println(bytesPerDiscardedObject() + " bytes a call");
        }
    }
}
