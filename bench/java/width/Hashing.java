package width;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Digests, checksums and hash codes of a given count of bytes. */
public final class Hashing {
    private Hashing() {}

    private static Job digest(String algorithm, int size) throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        byte[] message = Inputs.bytes(size);
        return () -> ByteBuffer.wrap(digest.digest(message)).getInt();
    }

    private static Job checksum(Checksum checksum, int size) {
        byte[] message = Inputs.bytes(size);
        return () -> {
            checksum.reset();
            checksum.update(message, 0, size);
            return (int) checksum.getValue();
        };
    }

    public static Job md5(int size) throws NoSuchAlgorithmException {
        return digest("MD5", size);
    }

    public static Job sha1(int size) throws NoSuchAlgorithmException {
        return digest("SHA-1", size);
    }

    public static Job sha256(int size) throws NoSuchAlgorithmException {
        return digest("SHA-256", size);
    }

    public static Job sha512(int size) throws NoSuchAlgorithmException {
        return digest("SHA-512", size);
    }

    public static Job crc32(int size) {
        return checksum(new CRC32(), size);
    }

    public static Job crc32c(int size) {
        return checksum(new CRC32C(), size);
    }

    public static Job adler32(int size) {
        return checksum(new Adler32(), size);
    }

    public static Job array(int size) {
        byte[] bytes = Inputs.bytes(size);
        return () -> Arrays.hashCode(bytes);
    }

    public static Job string(int size) {
        byte[] text = Inputs.text(size);
        return () -> new String(text, StandardCharsets.ISO_8859_1).hashCode();
    }
}
