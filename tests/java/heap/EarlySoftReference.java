package heap;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;

/** In a heap of 16 MiB, needs the room of a soft referent whose timestamp comes from the start-up snapshot. */
public class EarlySoftReference {
    static final int MIB = 1 << 20;
    static byte[] needed;

    public static void main(String[] args) {
        Reference<byte[]> soft = new SoftReference<>(new byte[3 * MIB]);
        needed = new byte[13 * MIB];
        System.out.println(soft.get() == null ? "cleared" : "kept");
    }
}
