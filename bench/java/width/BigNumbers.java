package width;

import java.math.BigInteger;

/** BigInteger, on numbers of a given count of bits. */
public final class BigNumbers {
    private BigNumbers() {}

    private static BigInteger odd(int bits) {
        return new BigInteger(bits, Inputs.RANDOM).setBit(bits - 1).setBit(0);
    }

    private static int checksum(BigInteger number) {
        return number.intValue() + number.bitLength();
    }

    public static Job addAndShift(int bits) {
        BigInteger a = odd(bits);
        BigInteger b = odd(bits);
        return () -> checksum(a.shiftLeft(5).add(b).shiftRight(3));
    }

    public static Job multiply(int bits) {
        BigInteger a = odd(bits);
        BigInteger b = odd(bits);
        return () -> checksum(a.multiply(b));
    }

    public static Job square(int bits) {
        BigInteger a = odd(bits);
        return () -> checksum(a.multiply(a));
    }

    public static Job divide(int bits) {
        BigInteger a = odd(2 * bits);
        BigInteger b = odd(bits);
        return () -> checksum(a.divide(b));
    }

    public static Job modPow(int bits) {
        BigInteger base = odd(bits - 1);
        BigInteger exponent = odd(bits);
        BigInteger modulus = odd(bits);
        return () -> checksum(base.modPow(exponent, modulus));
    }

    public static Job print(int bits) {
        BigInteger a = odd(bits);
        return () -> a.toString().hashCode();
    }
}
