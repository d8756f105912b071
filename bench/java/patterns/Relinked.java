package patterns;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** The inline cache of a dynamic language: a mutable call site that gains a guarded target for each class it meets. */
public final class Relinked extends Pattern {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MutableCallSite SITE = new MutableCallSite(methodType(int.class, Object.class));
    private static final MethodHandle SIZE = SITE.dynamicInvoker();

    private final Object[] values = inTurn(new Object[ITEMS], 3, Relinked::create);

    public Relinked() throws ReflectiveOperationException {
        SITE.setTarget(LOOKUP.findStatic(Relinked.class, "relink", SITE.type()));
    }

    private static Object create(int kind) {
        return switch (kind) {
            case 0 -> "text";
            case 1 -> new StringBuilder("more text");
            default -> new int[3];
        };
    }

    static int relink(Object value) throws Throwable {
        Class<?> type = value.getClass();
        MethodHandle length = type.isArray()
                ? MethodHandles.arrayLength(type)
                : LOOKUP.findVirtual(type, "length", methodType(int.class));
        MethodHandle test = LOOKUP.bind(type, "isInstance", methodType(boolean.class, Object.class));
        SITE.setTarget(MethodHandles.guardWithTest(test, length.asType(SITE.type()), SITE.getTarget()));
        return (int) SIZE.invokeExact(value);
    }

    @Override
    int run(int from, int to) {
        int sum = 0;
        try {
            for (int i = from; i < to; i++) {
                sum += (int) SIZE.invokeExact(values[i]);
            }
        } catch (Throwable unexpected) {
            throw new AssertionError(unexpected);
        }
        return sum;
    }
}
