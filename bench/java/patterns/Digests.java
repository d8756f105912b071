package patterns;

import java.nio.charset.StandardCharsets;

/** Four enum constants in turn, with bodies that loop. */
public final class Digests extends Pattern {
    enum Digest {
        SUM {
            int of(byte[] bytes, int seed) {
                for (byte each : bytes) {
                    seed += each;
                }
                return seed;
            }
        },
        POLYNOMIAL {
            int of(byte[] bytes, int seed) {
                for (byte each : bytes) {
                    seed = 31 * seed + each;
                }
                return seed;
            }
        },
        MAXIMUM {
            int of(byte[] bytes, int seed) {
                for (int i = bytes.length - 1; i >= 0; i--) {
                    seed = Math.max(seed, bytes[i] << i);
                }
                return seed;
            }
        },
        RISES {
            int of(byte[] bytes, int seed) {
                for (int i = 1; i < bytes.length; i++) {
                    if (bytes[i] > bytes[i - 1]) {
                        seed++;
                    }
                }
                return seed;
            }
        };

        abstract int of(byte[] bytes, int seed);
    }

    private final Digest[] digests = inTurn(new Digest[ITEMS], Digest.values().length, kind -> Digest.values()[kind]);
    private final byte[] bytes = "dispatch".getBytes(StandardCharsets.US_ASCII);

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += digests[i].of(bytes, i);
        }
        return sum;
    }
}
