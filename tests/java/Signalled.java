import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Sends itself the signal that its second argument names. The first says whether to handle it. */
public class Signalled {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal signal = new Signal(args[1]);
        CountDownLatch handled = new CountDownLatch(1);
        if (args[0].equals("handled")) {
            SignalHandler handler = received -> {
                System.out.println(received);
                handled.countDown();
            };
            Signal.handle(signal, handler);
            System.out.println(Signal.handle(signal, handler) == handler);
        }
        new ProcessBuilder("sh", "-c", "kill -s " + args[1] + " $PPID").start();
        handled.await();
    }
}
