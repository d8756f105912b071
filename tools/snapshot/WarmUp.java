import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Runs while a start-up snapshot is made, so that every later run finds the machinery of method handles initialised.
 * Whatever it leaves in the class library is in every run, so it must not look at the process or start a thread.
 */
final class WarmUp {
    static {
        Properties properties = System.getProperties();
        System.setProperties(new Unreadable());
        try {
            linkLambdas();
            concatenate(1, 2, 'c', 0.5, true, "text");
            useMethodHandles();
            useVarHandles();
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        } finally {
            System.setProperties(properties);
        }
    }

    /** A program may set a property before the library first reads it, and that must still have its effect. */
    private static final class Unreadable extends Properties {
        private static final long serialVersionUID = 1;

        /** A plain boot reads the first kind too, and the snapshot has the others read again. */
        private static final List<String> TOLERATED =
            List.of("java.lang.invoke.", "jdk.internal.lambda.", "sun.reflect.", "jdk.disableSerialConstructorChecks");

        @Override
        public String getProperty(String key) {
            for (String prefix : TOLERATED) {
                if (key.startsWith(prefix)) {
                    return null;
                }
            }
            throw new AssertionError("the warm-up has read the property ".concat(key));
        }
    }

    private int number;
    private Object object;

    private static void linkLambdas() {
        int number = 1;
        String text = "text";
        Runnable nothing = () -> {};
        Supplier<Object> maker = Object::new;
        Function<String, Integer> length = String::length;
        Predicate<String> test = text::equals;
        Consumer<StringBuilder> appender = builder -> builder.append(text).append(number);
        IntBinaryOperator sum = (a, b) -> a + b + number;
        BiFunction<List<String>, Integer, String> getter = List::get;

        nothing.run();
        maker.get();
        test.test(getter.apply(List.of(text), 0));
        appender.accept(new StringBuilder(sum.applyAsInt(length.apply(text), 0)));
    }

    private static List<String> concatenate(int number, long big, char letter, double real, boolean flag, Object text) {
        return List.of("a" + text, text + "a", "a" + number, "a" + big, "a" + letter, "a" + real, "a" + flag,
            "a" + text + "b", "a" + number + "b", text + "a" + text, text + "a" + number, number + "a" + text,
            "a" + number + "b" + number, "a" + text + "b" + text + "c" + text);
    }

    private static List<Object> useMethodHandles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle length = lookup.findVirtual(String.class, "length", MethodType.methodType(int.class));
        MethodHandle text = lookup.findStatic(String.class, "valueOf", MethodType.methodType(String.class, int.class));
        MethodHandle maker = lookup.findConstructor(Object.class, MethodType.methodType(void.class));
        return List.of((int) length.invokeExact("text"), text.invoke(1), maker.invoke(), length.bindTo("text").invoke(),
            MethodHandles.filterReturnValue(length, text).invokeWithArguments("text"));
    }

    private static boolean useVarHandles() throws ReflectiveOperationException {
        VarHandle number = MethodHandles.lookup().findVarHandle(WarmUp.class, "number", int.class);
        VarHandle object = MethodHandles.lookup().findVarHandle(WarmUp.class, "object", Object.class);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        WarmUp holder = new WarmUp();
        element.setVolatile(new Object[1], 0, holder);
        return number.compareAndSet(holder, 0, 1) && object.compareAndSet(holder, null, holder);
    }
}
