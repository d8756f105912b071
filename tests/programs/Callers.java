import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** A caller-sensitive method sees who called it, however much of the stack has been inlined. */
public class Callers {
    private static int secret = 7;

    static Class<?> lookupClass() {
        return MethodHandles.lookup().lookupClass();
    }

    static Object read(Field field) throws ReflectiveOperationException {
        return field.get(null);
    }

    /** Often enough for the library to generate an accessor. */
    private static Object often(Callable<Object> question) throws Exception {
        question.call();
        return question.call();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Callers.class.getDeclaredField("secret");
        Method lookup = MethodHandles.class.getMethod("lookup");
        Report.repeat("directly", () -> new Object[] {lookupClass(), CallersNeighbour.lookupClass()});
        Report.repeat("reflectively", () -> often(() -> CallersNeighbour.invoke(lookup) + " " + lookup.invoke(null)));
        Report.repeat("own field", () -> read(field));
        Report.repeat("another's field", () -> CallersNeighbour.read(field));
    }
}

class CallersNeighbour {
    static Class<?> lookupClass() {
        return MethodHandles.lookup().lookupClass();
    }

    static Object read(Field field) throws ReflectiveOperationException {
        return field.get(null);
    }

    static Object invoke(Method method) throws ReflectiveOperationException {
        return method.invoke(null);
    }
}
