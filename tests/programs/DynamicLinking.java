import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** invokedynamic and dynamic constants, in ways that javac never writes them. */
public class DynamicLinking {
    static final AtomicInteger BOOTSTRAPS = new AtomicInteger();
    static final CyclicBarrier BOTH_LINKING = new CyclicBarrier(2);
    static final MutableCallSite MUTABLE = new MutableCallSite(MethodHandles.constant(Object.class, "before"));

    /** The bootstrap method of every site and constant, whose name says what it does. */
    static Object bootstrap(Lookup caller, String name, Object type, Object... arguments) throws Exception {
        int count = BOOTSTRAPS.incrementAndGet();
        Object value = switch (name) {
            case "count" -> count;
            case "race" -> BOTH_LINKING.await();
            case "arguments" -> Arrays.toString(arguments);
            case "mutable" -> MUTABLE;
            case "nothing" -> null;
            default -> throw new IOException("refused");
        };
        boolean isReady = type instanceof Class || value instanceof CallSite;
        return isReady ? value : new ConstantCallSite(MethodHandles.constant(Object.class, value));
    }

    /** A class whose methods {@code first} and {@code second} both return what one constant-pool entry gives. */
    static final class Generated {
        static final int UTF8 = 1;
        static final int CLASS = 7;
        static final int STRING = 8;
        static final int METHOD = 10;
        static final int NAME_AND_TYPE = 12;
        static final int METHOD_HANDLE = 15;
        static final int METHOD_TYPE = 16;
        static final int DYNAMIC = 17;
        static final int INVOKE_DYNAMIC = 18;
        static final int REF_INVOKE_STATIC = 6;
        static final int ACC_STATIC = 8;
        static final byte LDC = 0x12;
        static final byte INVOKEDYNAMIC = (byte) 0xBA;
        static final byte ARETURN = (byte) 0xB0;
        static final String GIVES_OBJECT = "()Ljava/lang/Object;";

        final ByteArrayOutputStream pool = new ByteArrayOutputStream();
        int entries;
        final MethodHandle first;
        final MethodHandle second;

        Generated(int tag, String name) throws Exception {
            int type = utf8(tag == DYNAMIC ? "Ljava/lang/Object;" : GIVES_OBJECT);
            byte entry = (byte) entry(tag, 0, entry(NAME_AND_TYPE, utf8(name), type));
            byte[] code = tag == DYNAMIC ? new byte[] {LDC, entry, ARETURN}
                    : new byte[] {INVOKEDYNAMIC, 0, entry, 0, 0, ARETURN};
            int[] arguments = name.equals("cycle") ? new int[] {entry}
                    : new int[] {entry(STRING, utf8("text")), classEntry("[J"), entry(METHOD_TYPE, utf8("(IZ)[B"))};

            Lookup lookup = MethodHandles.lookup().defineHiddenClass(classFile(code, arguments), true);
            first = lookup.findStatic(lookup.lookupClass(), "first", MethodType.methodType(Object.class));
            second = lookup.findStatic(lookup.lookupClass(), "second", MethodType.methodType(Object.class));
            BOOTSTRAPS.set(0);
        }

        byte[] classFile(byte[] code, int[] arguments) throws IOException {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            shorts(body, 0, classEntry("Sample"), classEntry("java/lang/Object"), 0, 0, 2);
            for (String method : List.of("first", "second")) {
                shorts(body, ACC_STATIC, utf8(method), utf8(GIVES_OBJECT), 1);
                shorts(body, utf8("Code"), 0, 12 + code.length, 1, 0, 0, code.length);
                body.write(code);
                shorts(body, 0, 0);
            }
            shorts(body, 1, utf8("BootstrapMethods"), 0, 6 + 2 * arguments.length);
            shorts(body, 1, bootstrapHandle(), arguments.length);
            shorts(body, arguments);

            ByteArrayOutputStream file = new ByteArrayOutputStream();
            shorts(file, 0xCAFE, 0xBABE, 0, 61, entries + 1);
            pool.writeTo(file);
            body.writeTo(file);
            return file.toByteArray();
        }

        int bootstrapHandle() throws IOException {
            MethodType type =
                    MethodType.methodType(Object.class, Lookup.class, String.class, Object.class, Object[].class);
            int nameAndType = entry(NAME_AND_TYPE, utf8("bootstrap"), utf8(type.toMethodDescriptorString()));
            int method = entry(METHOD, classEntry("DynamicLinking"), nameAndType);
            pool.write(METHOD_HANDLE);
            return entry(REF_INVOKE_STATIC, method);
        }

        int classEntry(String name) throws IOException {
            return entry(CLASS, utf8(name));
        }

        int utf8(String text) throws IOException {
            pool.write(UTF8);
            new DataOutputStream(pool).writeUTF(text);
            return ++entries;
        }

        int entry(int tag, int... indices) {
            pool.write(tag);
            shorts(pool, indices);
            return ++entries;
        }

        static void shorts(ByteArrayOutputStream out, int... values) {
            for (int value : values) {
                out.write(value >> 8);
                out.write(value);
            }
        }
    }

    static Object outcome(MethodHandle method) {
        try {
            return method.invoke();
        } catch (Throwable thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static Object twiceAndElsewhere(int tag, String name) throws Exception {
        Generated sample = new Generated(tag, name);
        return Arrays.asList(outcome(sample.first), outcome(sample.first), outcome(sample.second), BOOTSTRAPS);
    }

    static boolean racersAgree(int tag) throws Exception {
        Generated sample = new Generated(tag, "race");
        FutureTask<Object> rival = new FutureTask<>(() -> outcome(sample.first));
        new Thread(rival).start();
        return outcome(sample.first) instanceof Integer mine && mine.equals(rival.get());
    }

    public static void main(String[] args) throws Exception {
        for (int tag : new int[] {Generated.INVOKE_DYNAMIC, Generated.DYNAMIC}) {
            String kind = tag == Generated.DYNAMIC ? "constant " : "site ";
            for (String name : List.of("count", "arguments", "nothing", "failure")) {
                Report.once(kind + name, () -> twiceAndElsewhere(tag, name));
            }
            Report.once(kind + "racers agree", () -> racersAgree(tag));
        }
        Report.once("constant cycle", () -> outcome(new Generated(Generated.DYNAMIC, "cycle").first));

        MethodHandle site = new Generated(Generated.INVOKE_DYNAMIC, "mutable").first;
        Report.repeat("mutable site", () -> outcome(site));
        MUTABLE.setTarget(MethodHandles.constant(Object.class, "after"));
        Report.repeat("mutable site", () -> outcome(site));
    }
}
