import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.List;

/** The rarer questions that the class library asks of the VM: loaders, domains and classes on the stack. */
@SuppressWarnings("removal")
public class Introspection {
    record Saved(String text, int[] numbers) implements Serializable {}

    static class Inspector extends SecurityManager {
        List<String> newestClasses() {
            return Arrays.stream(getClassContext()).limit(2).map(Class::getName).toList();
        }
    }

    static class Signer extends ClassLoader {
        Object[] sign(Class<?> signed, Object... signers) {
            setSigners(signed, signers);
            return signed.getSigners();
        }
    }

    /** Reading finds the class Saved through the newest loader on the stack that is not the JDK's. */
    static Object[] roundTrip() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Saved("text", new int[] {1, 2}));
        }
        Saved copy = (Saved) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        return new Object[] {copy.text, copy.numbers};
    }

    static String checkPermission() {
        try {
            AccessController.checkPermission(new RuntimePermission("anything"));
            return "granted";
        } catch (AccessControlException e) {
            return "denied";
        }
    }

    static Object[] relatives(Class<?> type) {
        return new Object[] {
            type.getModifiers(), type.getSuperclass(), type.getDeclaringClass(), type.getEnclosingClass(),
            type.getNestHost(), type.getDeclaredMethods().length, type.getDeclaredFields().length,
            type.getDeclaredClasses().length, type.getPermittedSubclasses(), type.getAnnotations(), type.getModule().isNamed(),
        };
    }

    public static void main(String[] args) {
        Report.repeat("primitive", () -> relatives(void.class));
        Report.repeat("array", () -> relatives(Saved[].class));
        Report.repeat("interface", () -> relatives(Cloneable.class));
        Report.repeat("anonymous", () -> relatives(new Object() {}.getClass()));
        Report.repeat("serialization", Introspection::roundTrip);
        Report.repeat("class context", () -> new Inspector().newestClasses());
        Report.repeat("signers", () -> new Signer().sign(Saved.class, "first", "second"));
        Report.repeat("signers of a primitive", () -> new Signer().sign(int.class, "ignored"));
        Report.repeat("domain of an array", () -> Saved[].class.getProtectionDomain() == Saved.class.getProtectionDomain());
        Report.repeat("boot packages", () -> Arrays.asList(Package.getPackages()).contains(List.class.getPackage()));
        Report.repeat("all threads", () -> Thread.getAllStackTraces().get(Thread.currentThread())[0].getMethodName());
        Report.repeat("own domain", () -> checkPermission());
        Report.repeat("no escalation", () -> AccessController.doPrivileged((PrivilegedAction<?>) () -> checkPermission()));
    }
}
