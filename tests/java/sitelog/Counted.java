package sitelog;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Runs each kind of site a known number of times, on as many threads as the argument says. */
public class Counted {
    static final int ROUNDS = 6_000;
    /** From this round on, what optimized code has guessed is no longer true. */
    static final int LATE = 5_000;

    interface Shape {
        int area();
    }

    static class Circle implements Shape {
        int radius = 2;

        @Override
        public int area() {
            return triple(radius);
        }
    }

    static class Square implements Shape {
        int side = 3;

        @Override
        public int area() {
            return side * side;
        }
    }

    static class Line implements Shape {
        @Override
        public int area() {
            return 0;
        }
    }

    static class Animal {
        int legs() {
            return 4;
        }
    }

    static class Bird extends Animal {
        @Override
        int legs() {
            return 2;
        }
    }

    record Pair(int first, int second) {
        int sum() {
            return first + second;
        }
    }

    static final class Cursor {
        int position;
        int end;

        boolean hasMore() {
            return position < end;
        }
    }

    static final Shape[] MANY = {
        () -> 0, () -> 1, () -> 2, () -> 3, () -> 4, () -> 5, () -> 6, () -> 7, () -> 8, () -> 9, () -> 10, () -> 11
    };

    /** Triples the early rounds, and leaves the others alone. */
    static final MethodHandle GUARDED = makeGuarded();

    static MethodHandle makeGuarded() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        try {
            return MethodHandles.guardWithTest(
                    lookup.findStatic(Counted.class, "isEarly", MethodType.methodType(boolean.class, int.class)),
                    lookup.findStatic(Counted.class, "triple", MethodType.methodType(int.class, int.class)),
                    MethodHandles.identity(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Has no branch, so that the handle's own guess is the one to fail. */
    static boolean isEarly(int round) {
        return new boolean[] {true, false}[triple(round) / (3 * LATE)];
    }

    static int triple(int value) {
        return 3 * value;
    }

    static int at(int[] values, int index) {
        return values[index];
    }

    static int polymorphic(Shape shape) {
        return shape.area();
    }

    static int firstCaller(Shape shape) {
        return polymorphic(shape);
    }

    static int secondCaller(Shape shape) {
        return polymorphic(shape);
    }

    static int megamorphic(Shape shape) {
        return shape.area();
    }

    static int selected(Shape shape) {
        return shape.area();
    }

    static int lateClass(Shape shape) {
        return shape.area();
    }

    static int lateOverride(Animal animal) {
        return animal.legs();
    }

    static int guardAfterCall(int value, boolean isLate) {
        int tripled = triple(value);
        return isLate ? -tripled : tripled;
    }

    static int scalar(int value) {
        return new Pair(value, 1).sum();
    }

    static int search(int[] values, int wanted) {
        for (int i = 0; i < values.length; i++) {
            if (at(values, i) == wanted) {
                return i;
            }
        }
        return -1;
    }

    static int sumOfMagnitudes(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            int value = at(values, i);
            sum += value < 0 ? -value : value;
        }
        return sum;
    }

    static int countInHeader(Cursor cursor, int[] values) {
        int sum = 0;
        while (cursor.hasMore()) {
            sum += values[cursor.position++];
        }
        return sum;
    }

    static int nullable(Shape shape) {
        try {
            return shape.area();
        } catch (NullPointerException e) {
            return 0;
        }
    }

    static int cast(Object object) {
        try {
            Shape shape = (Shape) object;
            return shape == null ? 0 : 1;
        } catch (ClassCastException e) {
            return 2;
        }
    }

    static int test(Object object) {
        return object instanceof Circle ? 1 : 0;
    }

    static int intrinsic(int[] values, int length) {
        try {
            System.arraycopy(values, 0, values, 0, length);
            return 1;
        } catch (IndexOutOfBoundsException e) {
            return 0;
        }
    }

    static int shortLoop(int[] values) {
        int sum = 0;
        for (int i = 27; i < 31; i++) {
            int value = at(values, i);
            sum += value < 0 ? 7 / value : value;
        }
        return sum;
    }

    static int cloned(Object[] array) {
        return array.clone().length;
    }

    static int guarded(int round) {
        try {
            return (int) GUARDED.invokeExact(round);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static int oneLongLoop(Shape shape) {
        int sum = 0;
        for (int i = 0; i < 20 * ROUNDS; i++) {
            sum += shape.area();
        }
        return sum;
    }

    static int lambda(int value) {
        IntUnaryOperator next = x -> x + 1;
        return next.applyAsInt(value);
    }

    static int run() {
        Shape circle = new Circle();
        Shape square = new Square();
        Shape line = new Line();
        Animal animal = new Animal();
        Cursor cursor = new Cursor();
        int[] values = new int[64];
        values[42] = 7;
        int random = 1;
        int sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            boolean isLate = round >= LATE;
            sum += round % 5 < 3 ? firstCaller(circle) : secondCaller(square);
            sum += megamorphic(MANY[round % MANY.length]);
            random = random * 1_103_515_245 + 12_345;
            sum += selected(random < 0 ? circle : square);
            sum += selected(random < 0 ? square : circle);
            sum += lateClass(isLate ? line : circle);
            sum += lateOverride(isLate ? makeBird() : animal);
            sum += guardAfterCall(round, isLate);
            sum += scalar(round);
            sum += search(values, 7);
            values[29] = isLate ? -1 : 1;
            sum += sumOfMagnitudes(values);
            cursor.position = 0;
            cursor.end = round % 2 * 10;
            sum += countInHeader(cursor, values);
            sum += nullable(isLate ? null : square);
            sum += cast(isLate ? (round % 2 == 0 ? null : "text") : circle);
            sum += test(round % 3 == 0 ? null : round % 3 == 1 ? circle : square);
            sum += intrinsic(values, isLate ? 65 : 64);
            sum += lambda(round);
            sum += shortLoop(values);
            sum += cloned(isLate ? new String[1] : MANY);
            sum += guarded(round);
        }
        return sum + oneLongLoop(square);
    }

    /** Through Object, so that verification does not load the class early. */
    static Animal makeBird() {
        Object bird = new Bird();
        return (Animal) bird;
    }

    public static void main(String[] arguments) throws InterruptedException {
        List<Thread> others = new ArrayList<>();
        for (int i = 1; i < Integer.parseInt(arguments[0]); i++) {
            others.add(new Thread(Counted::run));
        }
        others.forEach(Thread::start);
        System.out.println(run());
        for (Thread other : others) {
            other.join();
        }
    }
}
