import java.math.BigInteger;
import java.util.Random;

/** Products and modular powers of odd and even lengths, with the most carries and with none. */
public class BigProducts {
    private static final int[] BITS = {33, 63, 64, 65, 96, 127, 128, 129, 640, 672, 1000, 2528};
    private static final int KINDS = 3;
    private static final Random RANDOM = new Random(1);

    private static BigInteger number(int bits, int kind) {
        return switch (kind) {
            case 0 -> BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            case 1 -> BigInteger.ONE.setBit(bits - 1);
            default -> new BigInteger(bits, RANDOM).setBit(bits - 1).setBit(0);
        };
    }

    private static int products(int bits) {
        int hash = 0;
        for (int kind = 0; kind < KINDS * KINDS; kind++) {
            BigInteger a = number(bits, kind % KINDS);
            for (int otherBits : BITS) {
                hash = 31 * hash + a.multiply(number(otherBits, kind / KINDS)).hashCode();
            }
            hash = 31 * hash + a.multiply(a).hashCode() + a.pow(2).hashCode();
        }
        return hash;
    }

    private static int powers(int bits) {
        int hash = 0;
        for (int kind = 0; kind < KINDS; kind++) {
            BigInteger modulus = number(bits, kind);
            BigInteger exponent = number(bits > 1000 ? 3 : 20, 2);
            hash = 31 * hash + modulus.subtract(BigInteger.ONE).modPow(exponent, modulus).hashCode();
            hash = 31 * hash + number(bits - 1, 2).modPow(exponent, modulus).hashCode();
        }
        return hash;
    }

    public static void main(String[] args) {
        for (int bits : BITS) {
            Report.once(bits + " bits", () -> products(bits) + " " + powers(bits));
        }
        // On both sides of the longest numbers that compiled code multiplies by itself.
        Report.once("longest", () -> products(16_384) + " " + products(16_385));
        Report.once("longest modulus", () -> number(16_000, 2).modPow(BigInteger.TEN, number(16_384, 2)).hashCode());
    }
}
