package jit;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.LongFunction;

/** Endless loops that a handler covers and whose calls are all inlined, when an exception is asked of their thread. */
@SuppressWarnings({"deprecation", "removal"})
public class Requests {
    private static final int WARM_UP_CALLS = 20_000;
    private static final long FEW_TURNS = 3;
    private static final long MANY_TURNS = 200_000;
    private static final long FOREVER = Long.MAX_VALUE;
    private static final int MAPPED_BYTES = 1 << 16;
    private static final Object LOCK = new Object();
    private static volatile long turns;

    static final class Pair {
        long up;
        long down;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        stop(Requests::inCallersTry);
        stop(Requests::underLock);
        stop(Requests::withRemovedObject);
        readLostPage();
    }

    private static void turn() {
        turns++;
    }

    private static void spin(long limit) {
        for (long i = 0; i < limit; i++) {
            turns++;
        }
    }

    private static String inCallersTry(long limit) {
        try {
            spin(limit);
            return "ended";
        } catch (ThreadDeath death) {
            return "caught by the caller";
        }
    }

    private static String underLock(long limit) {
        try {
            synchronized (LOCK) {
                for (long i = 0; i < limit; i++) {
                    turn();
                }
            }
            return "ended";
        } catch (ThreadDeath death) {
            return "still locked: " + Thread.holdsLock(LOCK);
        }
    }

    private static String withRemovedObject(long limit) {
        Pair pair = new Pair();
        try {
            for (int i = 0; i < (int) Math.min(limit, Integer.MAX_VALUE); i++) {
                pair.up++;
                pair.down--;
                turn();
            }
            return "ended";
        } catch (ThreadDeath death) {
            return "object intact: " + (pair.up >= MANY_TURNS && pair.up + pair.down == 0);
        }
    }

    private static void stop(LongFunction<String> loop) throws InterruptedException {
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            loop.apply(FEW_TURNS);
        }
        turns = 0;
        Thread thread = new Thread(() -> System.out.println(loop.apply(FOREVER)));
        thread.start();
        while (turns < MANY_TURNS) {
            Thread.sleep(1);
        }
        thread.stop();
        thread.join();
    }

    private static String read(MappedByteBuffer buffer, long limit) {
        try {
            for (long i = 0; i < limit; i++) {
                turns += buffer.get(0);
            }
            return "ended";
        } catch (InternalError error) {
            return "page lost";
        }
    }

    private static void readLostPage() throws IOException {
        Path file = Files.createTempFile("lost", null);
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, MAPPED_BYTES);
            for (int i = 0; i < WARM_UP_CALLS; i++) {
                read(buffer, FEW_TURNS);
            }
            channel.truncate(0);
            System.out.println(read(buffer, FOREVER));
        }
    }
}
