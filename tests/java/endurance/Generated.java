package endurance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;

/** Makes any number of classes from one class file, by writing a number over the zeros in its name. */
final class Generated {
    private static final String ZEROS = "00000000";

    /** Its classes see the application's. */
    static final class Loader extends ClassLoader {
        Loader() {
            super(Generated.class.getClassLoader());
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private final String template;

    /** The name lacks its zeros. */
    Generated(String name) {
        try (InputStream stream = Generated.class.getResourceAsStream(name + ZEROS + ".class")) {
            template = new String(stream.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String digits(int number) {
        String plain = Integer.toString(number);
        return ZEROS.substring(plain.length()) + plain;
    }

    byte[] bytes(int number) {
        return template.replace(ZEROS, digits(number)).getBytes(ISO_8859_1);
    }

    /** Also replaces another text by one of the same length. */
    byte[] bytes(int number, String text, String replacement) {
        return template.replace(ZEROS, digits(number)).replace(text, replacement).getBytes(ISO_8859_1);
    }

    Class<?> inOwnLoader(int number) {
        return new Loader().define(bytes(number));
    }

    Class<?> hidden(int number) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(bytes(number), false).lookupClass();
    }
}
