import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Digests, checksums and Base64, at every length around their block sizes, and with input that is not valid. */
public class Digests {
    private static final int LONGEST = 300;
    /** Longer than the stretch after which Adler-32 must reduce its sums. */
    private static final int LONG = 12_000;
    private static final Random RANDOM = new Random(1);

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private static int digests(String algorithm) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        byte[] message = bytes(2 * LONGEST);
        int hash = 0;
        for (int length = 0; length < LONGEST; length += 3) {
            digest.update(message, 0, length % 5);
            digest.update(message, length, length);
            MessageDigest copy = (MessageDigest) digest.clone();
            hash = 31 * hash + Arrays.hashCode(digest.digest()) + Arrays.hashCode(copy.digest(new byte[1]));
        }
        return hash;
    }

    private static long checksums(Checksum checksum) {
        byte[] message = bytes(2 * LONGEST);
        ByteBuffer direct = ByteBuffer.allocateDirect(message.length).put(message);
        long hash = 0;
        for (int length = 0; length < LONGEST; length++) {
            checksum.update(message, length % 17, length);
            checksum.update(length);
            checksum.update(direct.limit(2 * length).position(length));
            hash = 31 * hash + checksum.getValue();
        }
        byte[] largest = new byte[LONG];
        Arrays.fill(largest, (byte) -1);
        checksum.update(largest);
        checksum.update(largest, LONG, 0);
        return 31 * hash + checksum.getValue();
    }

    private static int outcomeOf(Supplier<byte[]> conversion) {
        try {
            return Arrays.hashCode(conversion.get());
        } catch (IllegalArgumentException refusal) {
            return refusal.getMessage().hashCode();
        }
    }

    private static int base64(Base64.Encoder encoder, Base64.Decoder decoder) {
        int hash = 0;
        for (int length = 0; length < LONGEST; length++) {
            byte[] bytes = bytes(length);
            byte[] text = encoder.encode(bytes);
            byte[] roomy = new byte[LONGEST];
            decoder.decode(text, roomy);
            if (!Arrays.equals(roomy, Arrays.copyOf(bytes, LONGEST))) {
                throw new AssertionError("No round trip for " + length + " bytes");
            }
            ByteBuffer part = ByteBuffer.wrap(bytes, length / 7, length / 2);
            hash = 31 * hash + Arrays.hashCode(text) + encoder.encode(part).hashCode();
        }
        for (int stray = 0; stray < 256; stray++) {
            byte[] text = encoder.encode(bytes(150));
            text[stray % text.length] = (byte) stray;
            hash = 31 * hash + outcomeOf(() -> decoder.decode(text));
        }
        byte[] inPlace = encoder.encode(bytes(LONGEST));
        decoder.decode(inPlace, inPlace);
        return 31 * hash + Arrays.hashCode(inPlace);
    }

    public static void main(String[] args) {
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            Report.once(algorithm, () -> digests(algorithm));
        }
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            Report.once(checksum.getClass().getSimpleName(), () -> checksums(checksum));
        }
        Report.once("Base64", () -> base64(Base64.getEncoder(), Base64.getDecoder()));
        Report.once("for URLs", () -> base64(Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder()));
        Report.once("for mail", () -> base64(Base64.getMimeEncoder(), Base64.getMimeDecoder()));
    }
}
