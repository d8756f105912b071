import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;

/** A class from before Java 9 may assign its static final fields in any method, as some language runtimes do. */
public class ReassignedFinals {
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final short JAVA_8 = 52;
    private static final short MARKED = Modifier.PRIVATE | Modifier.STATIC | Modifier.TRANSIENT | Modifier.VOLATILE;
    private static final short CONSTANT = Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL;

    /** Its field has flags that are easy to find, and becomes final when the class is defined. */
    public static class Setting implements IntUnaryOperator {
        private static transient volatile int value = 1;

        @Override
        public int applyAsInt(int newValue) {
            if (newValue != 0) {
                value = newValue;
            }
            return value;
        }
    }

    private static Class<?> defineWithFinalField() throws Exception {
        byte[] bytes;
        try (InputStream in = ReassignedFinals.class.getResourceAsStream("ReassignedFinals$Setting.class")) {
            bytes = in.readAllBytes();
        }
        ByteBuffer file = ByteBuffer.wrap(bytes).putShort(MAJOR_VERSION_OFFSET, JAVA_8);
        int flags = 0;
        while (file.getShort(flags) != MARKED) {
            flags++;
        }
        file.putShort(flags, CONSTANT);
        return new ClassLoader() {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }

    public static void main(String[] args) throws Exception {
        Class<?> patched = defineWithFinalField();
        Report.once("flags", () -> Modifier.toString(patched.getDeclaredField("value").getModifiers()));
        IntUnaryOperator setting = (IntUnaryOperator) patched.getConstructor().newInstance();
        Report.once("sum", () -> {
            long sum = 0;
            for (int turn = 1; turn <= 20_000; turn++) {
                sum += setting.applyAsInt(turn % 10 == 0 ? turn : 0);
            }
            return sum;
        });
    }
}
