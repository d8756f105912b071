package natives;

import java.io.File;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import sun.misc.Unsafe;

/** Touches memory that is not there, in the way that its argument names. */
public class Faults {
    private static final int SIZE = 1 << 13;
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final Unsafe UNSAFE = findUnsafe();

    static long sink;

    public static void main(String[] args) throws Exception {
        if (args[0].equals("truncated")) {
            useTruncatedFile(args.length > 1 ? Integer.parseInt(args[1]) : 0);
        } else {
            UNSAFE.putInt(8, 0);
        }
    }

    private static Unsafe findUnsafe() {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return (Unsafe) instance.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static void useTruncatedFile(int warmUps) throws Exception {
        File path = File.createTempFile("shunt", null);
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            path.delete();
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            Map<String, Runnable> accesses = accessesOf(buffer);
            for (int i = 0; i < warmUps; i++) {
                accesses.values().forEach(Runnable::run);
            }
            file.setLength(0);
            accesses.forEach(Faults::attempt);
            attempt("spin", () -> spin(buffer));
            file.setLength(SIZE);
            attempt("regrown", () -> buffer.put(0, (byte) 7));
            System.out.println(file.read());
        }
    }

    private static Map<String, Runnable> accessesOf(ByteBuffer buffer) {
        long address = UNSAFE.getLong(buffer, addressOffset());
        ByteBuffer other = ByteBuffer.allocateDirect(SIZE);
        Map<String, Runnable> accesses = new LinkedHashMap<>();
        accesses.put("read", () -> sink = buffer.getLong(0));
        accesses.put("write", () -> buffer.put(0, (byte) 0));
        accesses.put("double", () -> sink = (long) buffer.getDouble(8));
        accesses.put("sum", () -> sink += UNSAFE.getLong(address));
        accesses.put("test", () -> sink = UNSAFE.getInt(address) == 5 ? hash(sink) : 1);
        accesses.put("add", () -> UNSAFE.putInt(address + 64, UNSAFE.getInt(address + 64) + 1));
        accesses.put("atomic", () -> sink = (int) INTS.getAndAdd(buffer, 64, 1));
        accesses.put("exchange", () -> sink = (int) INTS.compareAndExchange(buffer, 64, 1, 2));
        accesses.put("fill", () -> fill(address));
        accesses.put("compare", () -> sink = buffer.mismatch(other));
        accesses.put("copy", () -> buffer.get(0, new byte[SIZE]));
        accesses.put("swap", () -> buffer.asIntBuffer().put(new int[100]));
        return accesses;
    }

    private static long addressOffset() {
        try {
            return UNSAFE.objectFieldOffset(java.nio.Buffer.class.getDeclaredField("address"));
        } catch (NoSuchFieldException e) {
            throw new AssertionError(e);
        }
    }

    private static long hash(long value) {
        return Long.toString(value).hashCode();
    }

    private static void fill(long address) {
        for (int i = 0; i < 256; i++) {
            UNSAFE.putByte(address + i, (byte) 0);
        }
    }

    private static void spin(ByteBuffer buffer) {
        while ((int) INTS.getVolatile(buffer, 0) == 0) {
            sink++;
        }
    }

    /** Compiled code throws no later than at its next call of a native method. */
    private static void attempt(String label, Runnable access) {
        try {
            access.run();
            Thread.yield();
        } catch (InternalError fault) {
            System.gc();
            System.out.print(label + " ");
        }
    }
}
