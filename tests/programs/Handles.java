import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Everything that rests on invokedynamic: lambdas, string joining, records, method handles and var handles. */
public class Handles {
    record Point(int x, double y, String name) {}

    static class Animal {
        volatile long age;

        String sound() {
            return "...";
        }
    }

    static class Dog extends Animal {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        @Override
        String sound() {
            return "woof";
        }
    }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    static long subtract(long a, int b) {
        return a - b;
    }

    static LongSupplier capture(int a, long b, double c, String d) {
        return () -> a + b + (long) c + d.length();
    }

    static String join(byte a, char b, long c, float d, Object e) {
        return a + "," + b + "," + c + "," + d + "," + e;
    }

    static void language() {
        Function<String, StringBuilder> constructor = StringBuilder::new;
        Report.repeat("capture", () -> capture(1, 1L << 40, 2.5, "four").getAsLong());
        Report.repeat("references", () -> constructor.andThen(StringBuilder::reverse).apply("abc"));
        Report.repeat("joining", () -> join((byte) -1, 'c', Long.MIN_VALUE, 0.5f, null));
        Report.repeat("record text", () -> new Point(1, -0.0, null));
        Report.repeat("record equality", () -> new Point(1, Double.NaN, "p").equals(new Point(1, Double.NaN, "p")));
    }

    /** A constant, whose target still depends on the receiver. */
    private static final MethodHandle SOUND = findSound();

    static MethodHandle findSound() {
        try {
            return MethodHandles.lookup().findVirtual(Animal.class, "sound", methodType(String.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static String soundOf(Animal animal) throws Throwable {
        return (String) SOUND.invokeExact(animal);
    }

    static void methodHandles() throws ReflectiveOperationException {
        MethodHandle subtract = LOOKUP.findStatic(Handles.class, "subtract", methodType(long.class, long.class, int.class));
        MethodHandle virtual = LOOKUP.findVirtual(Animal.class, "sound", methodType(String.class));
        MethodHandle special = Dog.LOOKUP.findSpecial(Animal.class, "sound", methodType(String.class), Dog.class);
        MethodHandle size = LOOKUP.findVirtual(List.class, "size", methodType(int.class));
        MethodHandle newDog = LOOKUP.findConstructor(Dog.class, methodType(void.class));
        Report.repeat("exact", () -> (long) subtract.invokeExact(10L, 3));
        Report.repeat("converted", () -> subtract.invoke(Integer.valueOf(10), (short) 4));
        Report.repeat("wrong type", () -> (int) subtract.invokeExact(10L, 3));
        Report.repeat("virtual", () -> (String) virtual.invoke(newDog.invoke()));
        Report.repeat("special", () -> (String) special.invokeExact(new Dog()));
        Report.repeat("interface", () -> (int) size.invokeExact(List.of(1, 2, 3)));
        Report.repeat("null receiver", () -> (String) virtual.invokeExact((Animal) null));
        Report.repeat("null in a special call", () -> (String) special.invokeExact((Dog) null));
        Report.repeat("constant", () -> soundOf(new Dog()) + soundOf(new Animal()));
        Report.repeat("null for a constant", () -> soundOf(null));
        MethodHandle combined = MethodHandles.filterArguments(subtract, 1, size);
        Report.repeat("combined", () -> (long) combined.invokeExact(5L, List.of(1, 2)));
        Report.repeat("retargeted", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(String.class, "before"));
            MethodHandle invoker = site.dynamicInvoker();
            String first = (String) invoker.invokeExact();
            site.setTarget(MethodHandles.constant(String.class, "after"));
            return first + " " + (String) invoker.invokeExact();
        });
    }

    static void varHandles() throws ReflectiveOperationException {
        VarHandle age = LOOKUP.findVarHandle(Animal.class, "age", long.class);
        VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        Report.repeat("field", () -> {
            Animal dog = new Dog();
            return List.of(age.compareAndSet(dog, 0L, 5L), age.compareAndSet(dog, 0L, 6L), age.getAndAdd(dog, 2L), dog.age);
        });
        Report.repeat("direct buffer", () -> {
            ByteBuffer buffer = ByteBuffer.allocateDirect(8);
            ints.set(buffer, 4, 0x01020304);
            return buffer.get(7);
        });
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        language();
        methodHandles();
        varHandles();
    }
}
