package linker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Links a lambda in a copy of {@link Host} whose name has the given length. */
public class LongName extends ClassLoader {
    static class Host {
        static Runnable lambda() {
            return Thread::yield;
        }
    }

    /** A Utf8 constant without its tag, with a character for each byte. */
    private static String constant(String text) {
        return "" + (char) (text.length() >> Byte.SIZE) + (char) (text.length() & 0xFF) + text;
    }

    public static void main(String[] args) throws Exception {
        String original = new String(Host.class.getResourceAsStream("LongName$Host.class").readAllBytes(), ISO_8859_1);
        String name = "C".repeat(Integer.parseInt(args[0]));
        byte[] renamed = original.replace(constant("linker/LongName$Host"), constant(name)).getBytes(ISO_8859_1);
        Method lambda = new LongName().defineClass(name, renamed, 0, renamed.length).getDeclaredMethod("lambda");
        lambda.setAccessible(true);
        try {
            ((Runnable) lambda.invoke(null)).run();
            System.out.println("linked");
        } catch (InvocationTargetException failure) {
            System.out.println(failure.getCause().getCause());
        }
    }
}
