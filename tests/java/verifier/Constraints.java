package verifier;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Loaders that pass a Token between them, and may each have a class of that name. */
public final class Constraints {
    public static class Token {}

    public interface Taker {
        void take(Token token);
    }

    public static class Issuer {
        public static Token kept;

        public static Token[] issue() {
            return null;
        }

        public void accept(Token token) {}
    }

    public static class Caller {
        static {
            Issuer.issue();
        }
    }

    public static class Reader {
        static Object seen = Issuer.kept;
    }

    public static class Heir extends Issuer {
        @Override
        public void accept(Token token) {}
    }

    public abstract static class AbstractHeir extends Issuer {
        @Override
        public abstract void accept(Token token);
    }

    public static class Implementer implements Taker {
        @Override
        public void take(Token token) {}
    }

    /** Defines some of the classes above anew, and has the rest from where it is told. */
    private static final class Loader extends ClassLoader {
        private final Map<String, ClassLoader> sources = new HashMap<>();

        Loader(String name, String... own) {
            super(name, Constraints.class.getClassLoader());
            for (String simpleName : own) {
                takes(simpleName, this);
            }
        }

        Loader takes(String simpleName, ClassLoader source) {
            sources.put(fullName(simpleName), source);
            return this;
        }

        /** Initialises the classes in turn. */
        String use(String... simpleNames) throws ClassNotFoundException {
            try {
                for (String simpleName : simpleNames) {
                    Class.forName(fullName(simpleName), true, this);
                }
                return "fine";
            } catch (LinkageError error) {
                return Boolean.getBoolean("messages") ? error.toString() : error.getClass().getSimpleName();
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            ClassLoader source = sources.getOrDefault(name, getParent());
            if (source != this) {
                return source.loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }

        private Class<?> define(String name) {
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        new Token();
        for (String user : new String[] {"Caller", "Reader", "Heir", "AbstractHeir", "Implementer"}) {
            System.out.println(user + " that shares: " + new Loader("child", user).use(user, "Token"));
            System.out.println(user + " after its own: " + new Loader("child", user, "Token").use("Token", user));
            System.out.println(user + " before its own: " + new Loader("child", user, "Token").use(user, "Token"));
        }
        System.out.println("through a third loader: " + throughAThirdLoader());
        System.out.println("after unloading: " + afterUnloading());
    }

    private static String throughAThirdLoader() throws ClassNotFoundException {
        Loader issuer = new Loader("issuer", "Issuer");
        Loader first = new Loader("first", "Caller", "Token").takes("Issuer", issuer);
        Loader second = new Loader("second", "Caller").takes("Issuer", issuer);
        return String.join(", ", first.use("Caller"), second.use("Caller"), first.use("Token"), second.use("Token"));
    }

    private static String afterUnloading() throws ClassNotFoundException {
        Loader issuer = new Loader("issuer", "Issuer", "Token");
        Loader client = new Loader("client", "Caller", "Token").takes("Issuer", issuer);
        String whileAlive = client.use("Token", "Caller") + ", " + issuer.use("Token");
        WeakReference<Loader> watch = new WeakReference<>(client);
        client = null;
        System.gc();
        return whileAlive + ", " + (watch.refersTo(null) ? issuer.use("Token") : "still loaded");
    }

    private static String fullName(String simpleName) {
        return Constraints.class.getName() + '$' + simpleName;
    }
}
