import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** What classes say about themselves, and calls, fields and arrays by reflection. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER})
    @interface Weight {
        long value() default 1L << 40;
    }

    sealed interface Shape permits Box, Dot {}

    record Dot(@Weight(1) int x, List<String> tags) implements Shape {}

    @Weight(2)
    protected static non-sealed class Box<T extends Number> implements Shape {
        private volatile long size = 3;

        Box() {}

        @Weight
        double scale(@Weight(4) double factor, long offset) throws ArithmeticException {
            return size * factor + 100 / offset;
        }
    }

    static class Crate extends Box<Long> {
        @Override
        double scale(double factor, long offset) {
            return -super.scale(factor, offset);
        }
    }

    static List<String> sorted(Object[] items) {
        return Arrays.stream(items).map(String::valueOf).sorted().toList();
    }

    static Method scale() throws NoSuchMethodException {
        return Box.class.getDeclaredMethod("scale", double.class, long.class);
    }

    static void classes() {
        class Local {}
        Report.repeat("modifiers", () -> Modifier.toString(Box.class.getModifiers()));
        Report.repeat("array modifiers", () -> Modifier.toString(Box[][].class.getModifiers()));
        Report.repeat("supertypes", () -> new Object[] {Shape.class.getSuperclass(), int[].class.getInterfaces()});
        Report.repeat("generic", () -> Crate.class.getGenericSuperclass());
        Report.repeat("members", () -> sorted(Reflection.class.getDeclaredClasses()));
        Report.repeat("local", () -> Local.class.getSimpleName() + " in " + Local.class.getEnclosingMethod());
        Report.repeat("nest", () -> Dot.class.getNestHost() + " of " + Dot.class.getNestMembers().length);
        Report.repeat("sealed", () -> Shape.class.getPermittedSubclasses());
        Report.repeat("record", () -> Dot.class.getRecordComponents()[1].getAccessor().toGenericString());
        Report.repeat("injected fields stay hidden", () -> sorted(Class.class.getDeclaredFields()).toString().contains(".vm"));
    }

    static void annotations() {
        Report.once("on a class", () -> Box.class.getAnnotations());
        Report.once("default", () -> scale().getAnnotation(Weight.class).value());
        Report.once("on parameters", () -> scale().getParameterAnnotations());
        Report.once("on a type", () -> Dot.class.getDeclaredField("x").getAnnotatedType());
        Report.once("parameter names", () -> scale().getParameters());
    }

    /** The refusals come first: after fifteen calls the library generates an accessor, which words them its own way. */
    static void calls() {
        Report.once("null receiver", () -> {
            try {
                return scale().invoke(null, 1.0, 1L);
            } catch (NullPointerException e) {
                return e.getClass();
            }
        });
        Report.once("wrong receiver", () -> scale().invoke("text", 1.0, 1L));
        Report.once("too few arguments", () -> scale().invoke(new Crate(), 1.0));
        Report.once("narrowing", () -> scale().invoke(new Crate(), 1.0, 1f));
        Report.once("null for a primitive", () -> scale().invoke(new Crate(), 1.0, null));
        Report.repeat("widening", () -> scale().invoke(new Box<>(), 0.5f, 'd'));
        Report.repeat("overriding", () -> scale().invoke(new Crate(), 2, (byte) -50));
        Report.repeat("target throws", () -> {
            try {
                return scale().invoke(new Crate(), 1, 0);
            } catch (InvocationTargetException e) {
                return e.getCause();
            }
        });
        Report.repeat("constructor", () -> Dot.class.getDeclaredConstructors()[0].newInstance((short) 7, List.of()));
        Report.repeat("proxy", () -> ((IntSupplier) Proxy.newProxyInstance(null, new Class<?>[] {IntSupplier.class},
                (proxy, method, arguments) -> method.getName().length())).getAsInt());
    }

    static void fieldsAndArrays() {
        Report.repeat("field", () -> {
            Field size = Box.class.getDeclaredField("size");
            Box<?> box = new Crate();
            size.setInt(box, -9);
            return size + " = " + box.size;
        });
        Report.repeat("new array", () -> Array.newInstance(short[].class, 2, 1));
        Report.repeat("void array", () -> Array.newInstance(void.class, 1));
        Report.repeat("get", () -> Array.get(new char[] {'a', 'b'}, 1));
        Report.repeat("get wider", () -> Array.getDouble(new byte[] {-3}, 0));
        Report.repeat("get narrower", () -> Array.getInt(new long[1], 0));
        Report.repeat("set wider", () -> {
            float[] floats = new float[2];
            Array.setShort(floats, 0, (short) -2);
            Array.set(floats, 1, 5L);
            return floats;
        });
        Report.failure("set wrong class", () -> Array.set(new String[1], 0, 1));
        Report.repeat("out of bounds", () -> Array.get(new int[1], 1));
        Report.repeat("not an array", () -> Array.getLength("text"));
    }

    public static void main(String[] args) {
        classes();
        annotations();
        calls();
        fieldsAndArrays();
    }
}
