package natives;

import java.io.File;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import sun.misc.Unsafe;

/** Touches memory that is not there, in the way that its argument names. */
public class Faults {
    private static final int SIZE = 1 << 16;

    public static void main(String[] args) throws Exception {
        if (args[0].equals("truncated")) {
            useTruncatedFile();
        } else {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            ((Unsafe) instance.get(null)).putInt(8, 0);
        }
    }

    private static void useTruncatedFile() throws Exception {
        File path = File.createTempFile("shunt", null);
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            path.delete();
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            file.setLength(0);
            attempt("read", () -> buffer.getLong(0));
            attempt("write", () -> buffer.put(0, (byte) 1));
            attempt("copy", () -> buffer.get(0, new byte[SIZE]));
            attempt("swap", () -> buffer.asIntBuffer().put(new int[100]));
            file.setLength(SIZE);
            attempt("regrown", () -> buffer.put(0, (byte) 7));
            System.out.println(file.read());
        }
    }

    private static void attempt(String label, Runnable access) {
        try {
            access.run();
        } catch (InternalError fault) {
            System.gc();
            System.out.println(label + " failed");
        }
    }
}
