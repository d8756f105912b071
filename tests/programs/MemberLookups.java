import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Which member a look-up finds, and how it fails. */
public class MemberLookups {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType GIVES_STRING = methodType(String.class);

    interface Greeter {
        default String greet() {
            return "default";
        }

        private String secret() {
            return "private";
        }

        String name();
    }

    abstract static class Base implements Greeter {
        static int count = 3;
        final long id = 4;

        final String fixed() {
            return "final";
        }
    }

    static class Derived extends Base {
        @Override
        public String greet() {
            return "override";
        }

        @Override
        public String name() {
            return "derived";
        }
    }

    static String describe(MethodHandle handle) {
        MethodHandleInfo info = LOOKUP.revealDirect(handle);
        return info + ", modifiers " + info.getModifiers();
    }

    static void virtual(Class<?> referenced, String name) {
        Report.repeat(referenced.getName() + "." + name, () -> {
            MethodHandle handle = LOOKUP.findVirtual(referenced, name, GIVES_STRING);
            return LOOKUP.revealDirect(handle) + ", gives " + handle.invoke(new Derived());
        });
    }

    static void refused(String label, Report.Action action) {
        Report.once(label, () -> {
            try {
                action.run();
                return "nothing was thrown";
            } catch (ReflectiveOperationException e) {
                return e.getClass().getName() + " from " + e.getCause();
            }
        });
    }

    public static void main(String[] args) {
        virtual(Greeter.class, "greet");
        virtual(Greeter.class, "secret");
        virtual(Base.class, "greet");
        virtual(Base.class, "name");
        virtual(Derived.class, "fixed");
        Report.once("Object's", () -> describe(LOOKUP.findVirtual(Greeter.class, "hashCode", methodType(int.class))));
        Report.once("constructor", () -> describe(LOOKUP.findConstructor(Derived.class, methodType(void.class))));
        Report.once("setter", () -> describe(LOOKUP.findStaticSetter(Derived.class, "count", int.class)));
        Report.once("reflected", () -> describe(LOOKUP.unreflect(Greeter.class.getMethod("name"))));
        Report.repeat("field", () -> LOOKUP.unreflectGetter(Base.class.getDeclaredField("id")).invoke(new Derived()));
        Report.repeat("array", () -> LOOKUP.findVirtual(int[].class, "getClass", methodType(Class.class))
                .invoke(new int[0]));
        Report.repeat("special", () -> MethodHandles.privateLookupIn(Derived.class, LOOKUP)
                .findSpecial(Base.class, "greet", GIVES_STRING, Derived.class).invoke(new Derived()));

        refused("no method", () -> LOOKUP.findVirtual(Base.class, "fixed", methodType(long[].class)));
        refused("no field", () -> LOOKUP.findGetter(Base.class, "id", int.class));
        refused("not static", () -> LOOKUP.findStatic(Base.class, "fixed", GIVES_STRING));
        refused("static", () -> LOOKUP.findVirtual(System.class, "lineSeparator", GIVES_STRING));
        Report.failure("no constructor", () -> LOOKUP.findConstructor(Greeter.class, methodType(void.class)));
        refused("reflective invoke", () -> MethodHandle.class.getMethod("invokeExact", Object[].class)
                .invoke(MethodHandles.zero(int.class), (Object) null));
        Report.failure("null receiver", () -> LOOKUP.findVirtual(Base.class, "name", GIVES_STRING).invoke((Base) null));
    }
}
