package sitelog;

import java.lang.reflect.Field;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;
import sun.misc.Unsafe;

/** Makes 1000 calls on each of two threads, and then ends in the way that the argument names. */
public class Endings {
    static void nothing() {}

    static void work() {
        for (int i = 0; i < 1000; i++) {
            nothing();
        }
    }

    static void spin() {
        while (true) {
            nothing();
        }
    }

    static void fault() throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((Unsafe) field.get(null)).putInt(8, 0); // Not null, which a sanitizer would stop before the fault.
    }

    public static void main(String[] arguments) throws Exception {
        CountDownLatch hasWorked = new CountDownLatch(1);
        Thread daemon = new Thread(() -> {
            work();
            hasWorked.countDown();
            spin();
        });
        daemon.setDaemon(true);
        daemon.start();
        hasWorked.await();
        work();
        switch (arguments[0]) {
            case "return" -> {}
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "throw" -> throw new IllegalStateException();
            case "fault" -> fault();
            default -> {
                Signal.raise(new Signal(arguments[0]));
                daemon.join();
            }
        }
    }
}
