import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The elements of a byte[] are aligned for every wider type. */
public class ByteViews {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    public static void main(String[] args) {
        Report.repeat("atomic", () -> {
            byte[] bytes = new byte[16];
            LONGS.getAndAdd(bytes, 0, 258L);
            LONGS.compareAndSet(bytes, 8, 0L, -1L);
            return bytes;
        });
        Report.failure("misaligned", () -> LONGS.getAndAdd(new byte[16], 4, 1L));
        Report.repeat("slice", () -> ByteBuffer.allocate(32).alignedSlice(8).capacity());
    }
}
