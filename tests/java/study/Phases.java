package study;

import java.util.function.IntSupplier;

/** Calls one site with known receivers. Usage: {@code Phases CLASSES THREADS} */
public final class Phases {
    static final int CALLS = 60_000;

    record Fixed(int getAsInt) implements IntSupplier {}

    static int seven() {
        return 7;
    }

    static int sum(IntSupplier[] suppliers, int classes) {
        int sum = 0;
        for (int i = 0; i < CALLS; i++) {
            sum += suppliers[i / 3 % classes].getAsInt();
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        IntSupplier[] suppliers = {
            new Fixed(1),
            () -> 2,
            Phases::seven,
            () -> 4,
            () -> 5,
        };
        int classes = Integer.parseInt(args[0]);
        Thread[] threads = new Thread[Integer.parseInt(args[1])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> sum(suppliers, classes));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
