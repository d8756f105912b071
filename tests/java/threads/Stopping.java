package threads;

/** Stops a thread that has ended, itself, and one that runs. */
@SuppressWarnings("deprecation")
public class Stopping {
    public static void main(String[] args) throws Exception {
        Thread ended = new Thread();
        ended.start();
        ended.join();
        stop(ended);
        Thread main = Thread.currentThread();
        stop(main);
        Thread other = new Thread(() -> stop(main));
        other.start();
        other.join();
    }

    private static void stop(Thread thread) {
        try {
            thread.stop();
            System.out.println("nothing");
        } catch (Throwable thrown) {
            System.out.println(thrown);
        }
    }
}
