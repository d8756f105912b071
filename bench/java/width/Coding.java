package width;

import java.util.Arrays;
import java.util.Base64;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Compression and Base64, of a given count of bytes. */
public final class Coding {
    private Coding() {}

    private static int compress(Deflater deflater, byte[] text, byte[] packed) {
        deflater.reset();
        deflater.setInput(text);
        deflater.finish();
        return deflater.deflate(packed);
    }

    /** The checksum is of the input consumed, since the JDKs' versions of zlib may pack it differently. */
    public static Job deflate(int size) {
        byte[] text = Inputs.text(size);
        byte[] packed = new byte[2 * size];
        Deflater deflater = new Deflater();
        return () -> compress(deflater, text, packed) > 0 ? deflater.getAdler() : 0;
    }

    public static Job inflate(int size) {
        byte[] text = Inputs.text(size);
        byte[] room = new byte[2 * size];
        byte[] packed = Arrays.copyOf(room, compress(new Deflater(), text, room));
        Inflater inflater = new Inflater();
        return () -> {
            inflater.reset();
            inflater.setInput(packed);
            return inflater.inflate(text) + inflater.getAdler();
        };
    }

    public static Job toBase64(int size) {
        byte[] bytes = Inputs.bytes(size);
        byte[] text = new byte[2 * size];
        return () -> Base64.getEncoder().encode(bytes, text) + text[size];
    }

    public static Job fromBase64(int size) {
        byte[] bytes = Inputs.bytes(size);
        byte[] text = Base64.getEncoder().encode(bytes);
        return () -> Base64.getDecoder().decode(text, bytes) + bytes[size / 2];
    }
}
