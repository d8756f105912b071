package threads;

import java.util.concurrent.Semaphore;

/** Starts threads until it cannot, or until there are a thousand. */
public class Crowd {
    public static void main(String[] args) {
        Semaphore exit = new Semaphore(0);
        int count = 0;
        try {
            for (; count < 1000; count++) {
                new Thread(exit::acquireUninterruptibly).start();
            }
        } catch (OutOfMemoryError refusal) {
            System.out.println(refusal.getMessage());
        }
        exit.release(count);
    }
}
