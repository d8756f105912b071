import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Member;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Prints all that can be seen of lambdas, string concatenation and record methods. */
public final class Bootstraps extends AbstractList<String> {
    private record Empty() {}

    private record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {}

    private record Pair<T>(T first, T second) {}

    /** Tells when it is asked. */
    private record Loud(String name) {
        @Override
        public String toString() {
            System.out.print("<" + name + ">");
            return name.equals("null") ? null : name;
        }

        @Override
        public boolean equals(Object other) {
            return toString() != null;
        }

        @Override
        public int hashCode() {
            return toString().length();
        }
    }

    private interface General { Object get(); }

    private interface Particular { String get(); }

    private interface Bridged extends General, Particular {}

    private interface Noisy {
        Object INITIALIZED = System.out.printf("Noisy is initialised%n");

        void run();

        default Runnable twice() {
            return () -> once();
        }

        private void once() {
            run();
        }
    }

    public static void main(String[] args) throws Exception {
        concatenate(true, (byte) -1, '\u20ac', (short) -300, Integer.MIN_VALUE, Long.MIN_VALUE, 0.1f, 1e21, null);
        concatenate(false, (byte) 7, 'c', (short) 0, 42, 1L << 40, Float.NaN, -0.0, new Loud("null"));
        records();
        conversions();
        new Bootstraps().instanceLambdas();
        shapes();
        serialization();
        failures();
    }

    private static void print(Object... values) {
        System.out.println(Arrays.deepToString(values).chars().mapToObj(Bootstraps::escape).reduce("", String::concat));
    }

    private static String escape(int letter) {
        return letter < ' ' || letter > '~' ? "\\" + letter : Character.toString(letter);
    }

    private static void concatenate(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        print("" + z, "" + b, "" + c, "" + s, "" + i, "" + j, "" + f, "" + d, "" + o);
        print("a" + z, b + "a", "a" + c + "\u20ac", s + "" + i, j + "\0" + f, d + "\1" + o + "\2", o + "" + o, "a" + o);
        print("" + z + b + c + s + i + j + f + d + o, new Loud("x") + "," + new Loud("y") + i);
        String empty = "";
        String text = "text";
        print(empty + text == text, text + empty == text, "" + text == text, "" + z == String.valueOf(z));
    }

    private static void records() {
        int[] array = null;
        All all = new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, null, array);
        print(all, all.hashCode(), all.equals(all), all.equals(null), all.equals("text"), new Empty(),
            new Empty().hashCode(), new Empty().equals(new Empty()));
        print(all.equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, null, array)),
            all.equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, null, array)),
            all.equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 41, Float.NaN, -0.0, null, array)),
            all.equals(new All(false, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, null, array)),
            all.equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, "", array)));
        Pair<Loud> pair = new Pair<>(new Loud("a"), new Loud("bb"));
        print(pair.toString(), pair.hashCode(), pair.equals(new Pair<>(new Loud("c"), new Loud("d"))));
        print(new Pair<>(new Loud("null"), null).toString());
    }

    private static void conversions() {
        IntToLongFunction intToLong = Long::reverse;
        IntToDoubleFunction intToFloat = Float::floatToIntBits;
        LongToDoubleFunction longToDouble = Math::cbrt;
        ToDoubleFunction<Float> floatToDouble = Math::sqrt;
        ToLongFunction<Character> charToLong = Long::lowestOneBit;
        ToIntFunction<Byte> unboxedResult = Byte::valueOf;
        IntFunction<Object> boxed = List::of;
        Function<String, Number> boxedResult = String::length;
        Consumer<String> dropsResult = Long::parseLong;
        ToIntFunction<Supplier<Integer>> unboxesObject = Supplier::get;
        IntFunction<int[]> array = int[]::new;
        BiFunction<String, Object[], String> varargs = String::format;
        dropsResult.accept("1");
        print(intToLong.applyAsLong(-2), intToFloat.applyAsDouble(3), longToDouble.applyAsDouble(27),
            floatToDouble.applyAsDouble(4f), charToLong.applyAsLong('\uff00'), unboxedResult.applyAsInt((byte) -3),
            boxed.apply(1), boxedResult.apply("four"), unboxesObject.applyAsInt(() -> 5), array.apply(2),
            varargs.apply("%s", new Object[] {1}));
    }

    private String secret() {
        return "secret";
    }

    private void instanceLambdas() throws Exception {
        long big = 1L << 40;
        double real = 0.5;
        DoubleSupplier wide = () -> big + real + size();
        Supplier<String> own = this::secret;
        Function<Bootstraps, String> unbound = Bootstraps::secret;
        Supplier<String> inherited = super::toString;
        Function<Comparable<String>, String> objectMethod = Comparable::toString;
        Callable<Class<?>> callerSensitive = java.lang.invoke.MethodHandles.lookup()::lookupClass;
        Supplier<List<String>> maker = ArrayList::new;
        print(wide.getAsDouble(), own.get(), unbound.apply(this), inherited.get(), objectMethod.apply("text"),
            callerSensitive.call(), maker.get());
        Noisy noisy = () -> print("runs");
        print("linked");
        noisy.twice().run();
    }

    private static Runnable stateless() {
        return () -> {};
    }

    private static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        print(type.getName().replaceAll("[0-9]+/0x.*", ""), type.getModifiers(), type.isHidden(), type.isSynthetic(),
            type.getNestHost(), type.getInterfaces(), type.getProtectionDomain() == Bootstraps.class.getProtectionDomain());
        for (Member[] members : List.of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())) {
            print(Arrays.stream(members).map(member -> member.toString().replaceAll("[0-9]+/0x[0-9a-f]+", "")).sorted().toList());
        }
    }

    private static void shapes() {
        long big = System.in.hashCode() * 0L;
        String text = "text";
        Bridged bridged = (Bridged & RandomAccess) () -> text + big;
        print(stateless() == stateless(), ((General) bridged).get(), ((Particular) bridged).get());
        describe(stateless());
        describe(bridged);
        describe((Runnable & Serializable) () -> print(text));
    }

    @SuppressWarnings("unchecked")
    private static <T> T copy(T object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        print(Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    private static void serialization() throws Exception {
        long big = Long.parseLong("12");
        char letter = "x".charAt(0);
        print(copy((Supplier<String> & Serializable) () -> big + "" + letter).get());
        print(copy(Comparator.comparing((Function<String, Integer> & Serializable) String::length)).compare("a", "bb"));
        print(copy((Supplier<List<String>> & Serializable) ArrayList::new).get());
        print(copy((ToIntFunction<List<String>> & Serializable) List::size).applyAsInt(List.of("a")));
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static void failures() {
        Function raw = (Function<String, Integer>) String::length;
        ToIntFunction rawUnboxing = (ToIntFunction<Integer>) Math::abs;
        List<Runnable> attempts = List.of(() -> raw.apply(1), () -> raw.apply(null), () -> rawUnboxing.applyAsInt(null));
        for (Runnable attempt : attempts) {
            try {
                attempt.run();
            } catch (RuntimeException failure) {
                print(failure, failure.getStackTrace()[0].getMethodName());
            }
        }
    }

    @Override
    public String get(int index) {
        return "element";
    }

    @Override
    public int size() {
        return 1;
    }
}
