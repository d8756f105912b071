package linker;

/** A security manager hears of the packages that code names, even of classes that are loaded already. */
@SuppressWarnings("removal")
public class Confinement {
    static class Guard extends SecurityManager {
        @Override
        public void checkPermission(java.security.Permission permission) {}

        @Override
        public void checkPackageAccess(String name) {
            if (name.equals("java.util.zip") && isStrict) {
                throw new SecurityException("no " + name);
            }
        }
    }

    static class Early {
        static Object run() {
            return java.util.zip.Adler32.class;
        }
    }

    static class Late {
        static Object run() {
            return java.util.zip.CRC32.class;
        }
    }

    static class Isolated extends ClassLoader {
        Object run(String name) throws Throwable {
            byte[] bytes = getResourceAsStream(name.replace('.', '/') + ".class").readAllBytes();
            var domain = new java.security.ProtectionDomain(null, null);
            var method = defineClass(name, bytes, 0, bytes.length, domain).getDeclaredMethod("run");
            method.setAccessible(true);
            try {
                return method.invoke(null);
            } catch (java.lang.reflect.InvocationTargetException failure) {
                throw failure.getCause();
            }
        }
    }

    static boolean isStrict;

    public static void main(String[] args) throws Throwable {
        System.setSecurityManager(new Guard());
        Isolated loader = new Isolated();
        Class.forName("java.util.zip.CRC32", false, loader);
        System.out.println(loader.run("linker.Confinement$Early"));
        isStrict = true;
        try {
            System.out.println(loader.run("linker.Confinement$Late"));
        } catch (SecurityException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
