package explain;

import java.util.List;
import java.util.function.IntUnaryOperator;

/** Lines to step through. The tests find each by the word in its comment. */
public class Lecture {
    interface Shape {
        double area();
    }

    record Square(double side) implements Shape {
        public double area() {
            return side * side;
        }
    }

    static class Broken {
        static int value = 1 / zero();

        static void touch() {}
    }

    static class Unused {
        boolean flag;
    }

    static int counter;

    public static void main(String[] args) throws InterruptedException {
        numbers(3L, 0.5);
        loops();
        exceptions();
        calls();
        moving();
        fibonacci(4);
        Thread worker = new Thread(() -> {
            counter = 7; // @thread
        }, "worker");
        worker.start();
        worker.join();
        if (args.length > 0) {
            System.exit(3); // @exit
        }
        // @comment
    }

    static int zero() {
        return 0;
    }

    static void numbers(long count, double share) {
        double mixed = count * share + 1.5f; // @mixed
        long[] totals = {count, 40};
        long old = totals[1]++; // @array
        String text = "n=" + old + " \uD83D\uDE00\n"; // @concat
        int code = switch (text.length()) { case 1 -> 10; case 8 -> 80; default -> 0; }; // @switch
        counter = Math.max(code, // @first
                zero()); // @second
        char[] letters = {'a'}; // @letters
    }

    static void loops() {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            sum += i; // @body
        }
        while (sum < 1000) sum++; // @while
    }

    static void exceptions() {
        try {
            counter = divide(1, zero()); // @divide
        } catch (ArithmeticException e) {
            counter = -1;
        } finally {
            counter++; // @finally
        }
        try {
            Shape none = null;
            none.area(); // @null
        } catch (NullPointerException e) {
            counter = -2;
        }
        try {
            Broken.touch(); // @broken
        } catch (ExceptionInInitializerError e) {
            counter = -3;
        }
    }

    static synchronized int divide(int a, int b) {
        return a / b; // @escape
    }

    static void calls() {
        Shape shape = new Square(3);
        double area = shape.area(); // @interface
        IntUnaryOperator twice =
                n -> n * 2;
        counter = twice.applyAsInt(21); // @lambda
        List.of(shape).forEach(Shape::area); // @callback
        boolean isShape = (Object) "text" instanceof Shape; // @instanceof
        synchronized (shape) { // @lock
            counter = System.identityHashCode(shape); // @hash
        }
    }

    static void moving() {
        Object kept = new Object(); // @kept
        Object[] pair = {kept, collect(), kept}; // @moving
    }

    static Object collect() {
        System.gc();
        return null;
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); // @recursive
    }
}
