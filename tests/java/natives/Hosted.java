package natives;

import java.nio.ByteBuffer;

/** What the program that embeds the VM calls. */
public class Hosted {
    static void describeThread() {
        Thread thread = Thread.currentThread();
        System.out.println(thread.getName() + " in " + thread.getThreadGroup().getName() + ", " + thread.isDaemon());
    }

    /** Leaves a daemon that counts in the host's memory, a thread that ends late, and a shutdown hook. */
    static void startThreads(ByteBuffer counter) {
        Thread daemon = new Thread(() -> {
            while (true) {
                counter.putLong(0, counter.getLong(0) + 1);
                Thread.yield();
            }
        });
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> {
            while (counter.getLong(0) == 0) {
                Thread.yield();
            }
            System.out.println("worker");
        }).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    }
}
