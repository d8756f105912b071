import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import sun.misc.Unsafe;

/** Unsafe on fields, arrays and native memory. */
public class UnsafeAccess {
    static final Unsafe UNSAFE = findUnsafe();

    static class Fields {
        static long shared = 5;
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int number = 7;
        long wide;
        float single;
        double precise;
        Object reference;
    }

    static class Lazy {
        static {
            System.out.println("Lazy is initialised");
        }
    }

    static Unsafe findUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long offset(String name) throws NoSuchFieldException {
        return UNSAFE.objectFieldOffset(Fields.class.getDeclaredField(name));
    }

    static Object writesEachType() throws NoSuchFieldException {
        Fields f = new Fields();
        UNSAFE.putBoolean(f, offset("flag"), true);
        UNSAFE.putByteVolatile(f, offset("tiny"), (byte) -2);
        UNSAFE.putChar(f, offset("letter"), '\ufffd');
        UNSAFE.putShortVolatile(f, offset("small"), (short) -4);
        UNSAFE.putInt(f, offset("number"), -5);
        UNSAFE.putLongVolatile(f, offset("wide"), -6L << 40);
        UNSAFE.putFloat(f, offset("single"), 7.5f);
        UNSAFE.putDoubleVolatile(f, offset("precise"), -8.25);
        UNSAFE.putObject(f, offset("reference"), "nine");
        return List.of(f.flag, f.tiny, (int) f.letter, f.small, f.number, f.wide, f.single, f.precise, f.reference);
    }

    static Object extendsNarrowReads() {
        long[] ones = {-1};
        long start = Unsafe.ARRAY_LONG_BASE_OFFSET;
        return List.of(UNSAFE.getBoolean(ones, start), UNSAFE.getByte(ones, start), UNSAFE.getShort(ones, start + 1),
                (int) UNSAFE.getChar(ones, start + 1), (int) UNSAFE.getCharVolatile(ones, start));
    }

    static Object comparesAndSets() throws NoSuchFieldException {
        Fields f = new Fields();
        return List.of(UNSAFE.compareAndSwapInt(f, offset("number"), 6, 1),
                UNSAFE.compareAndSwapInt(f, offset("number"), 7, 2),
                UNSAFE.compareAndSwapLong(f, offset("wide"), 1L << 32, 3),
                UNSAFE.compareAndSwapObject(f, offset("reference"), null, "set"),
                UNSAFE.getAndSetObject(f, offset("reference"), "again"), f.number, f.wide, f.reference);
    }

    /** Only the write barrier tells a young collection about these objects. */
    static Object keepsYoungObjectsAlive() {
        Object[] old = new Object[3000];
        System.gc();
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        element.set(old, 0, new StringBuilder("plain"));
        element.setVolatile(old, 1000, new StringBuilder("volatile"));
        element.compareAndSet(old, 2000, null, new StringBuilder("swapped"));
        byte[][] churn = new byte[1][];
        for (int i = 0; i < 10_000; i++) {
            churn[0] = new byte[10_000];
        }
        return List.of(old[0], old[1000], old[2000]);
    }

    static Object usesNativeMemory() {
        long address = UNSAFE.allocateMemory(8);
        UNSAFE.setMemory(address, 8, (byte) 0xEE);
        UNSAFE.putInt(address + 1, 0x04030201);
        address = UNSAFE.reallocateMemory(address, 1 << 20);
        UNSAFE.copyMemory(address, address + 1, 7);
        byte[] bytes = new byte[8];
        UNSAFE.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8);
        UNSAFE.freeMemory(address);
        return bytes;
    }

    static Object swapsBytesInBulk() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(16).order(ByteOrder.BIG_ENDIAN);
        buffer.asLongBuffer().put(new long[] {0x0001000200030004L, 0x0005000600070008L});
        short[] shorts = new short[8];
        int[] ints = new int[4];
        buffer.asShortBuffer().get(shorts);
        buffer.asIntBuffer().get(ints);
        return new Object[] {shorts, ints};
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws NoSuchFieldException {
        Report.repeat("writes", UnsafeAccess::writesEachType);
        Report.repeat("narrow reads", UnsafeAccess::extendsNarrowReads);
        Report.repeat("compare and set", UnsafeAccess::comparesAndSets);
        Report.once("barrier", UnsafeAccess::keepsYoungObjectsAlive);
        Report.repeat("native memory", UnsafeAccess::usesNativeMemory);
        Report.repeat("swapped copies", UnsafeAccess::swapsBytesInBulk);

        Field shared = Fields.class.getDeclaredField("shared");
        Report.once("static", () -> UNSAFE.getLong(UNSAFE.staticFieldBase(shared), UNSAFE.staticFieldOffset(shared)));
        Report.once("static as instance", () -> UNSAFE.objectFieldOffset(shared));
        Report.once("no constructor", () -> ((Fields) UNSAFE.allocateInstance(Fields.class)).number);
        Report.once("abstract", () -> UNSAFE.allocateInstance(Number.class));
        Report.once("mirror", () -> UNSAFE.allocateInstance(Class.class));
        Report.once("uninitialised", () -> UNSAFE.shouldBeInitialized(Lazy.class));
        UNSAFE.ensureClassInitialized(Lazy.class);
        Report.once("uninitialised", () -> UNSAFE.shouldBeInitialized(Lazy.class));
        Report.failure("checked", () -> UNSAFE.throwException(new Exception("undeclared")));
    }
}
