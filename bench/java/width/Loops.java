package width;

/** Simple loops over arrays of a given length. */
public final class Loops {
    private Loops() {}

    public static Job add(int size) {
        int[] a = Inputs.ints(size);
        int[] b = Inputs.ints(size);
        int[] sums = new int[size];
        return () -> {
            for (int i = 0; i < sums.length; i++) {
                sums[i] = a[i] + b[i];
            }
            return sums[size / 2];
        };
    }

    public static Job scale(int size) {
        double[] x = Inputs.doubles(size);
        double[] y = Inputs.doubles(size);
        double[] result = new double[size];
        return () -> {
            for (int i = 0; i < result.length; i++) {
                result[i] = 2.5 * x[i] + Math.abs(y[i]);
            }
            return Double.hashCode(result[size / 2]);
        };
    }

    public static Job xor(int size) {
        byte[] text = Inputs.bytes(size);
        byte[] key = Inputs.bytes(size);
        byte[] result = new byte[size];
        return () -> {
            for (int i = 0; i < result.length; i++) {
                result[i] = (byte) (text[i] ^ key[i]);
            }
            return result[size / 2];
        };
    }

    public static Job fill(int size) {
        int[] values = Inputs.ints(size);
        int value = values[0];
        return () -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = value;
            }
            return values[size / 2];
        };
    }

    public static Job sum(int size) {
        int[] values = Inputs.ints(size);
        return () -> {
            int sum = 0;
            for (int value : values) {
                sum += value;
            }
            return sum;
        };
    }

    public static Job dot(int size) {
        int[] a = Inputs.ints(size);
        int[] b = Inputs.ints(size);
        return () -> {
            int sum = 0;
            for (int i = 0; i < a.length; i++) {
                sum += a[i] * b[i];
            }
            return sum;
        };
    }

    public static Job maximum(int size) {
        int[] values = Inputs.ints(size);
        return () -> {
            int maximum = Integer.MIN_VALUE;
            for (int value : values) {
                maximum = Math.max(maximum, value);
            }
            return maximum;
        };
    }

    public static Job longSum(int size) {
        int[] values = Inputs.ints(size);
        return () -> {
            long sum = 0;
            for (int value : values) {
                sum += value;
            }
            return Long.hashCode(sum);
        };
    }

    public static Job brighten(int size) {
        byte[] pixels = Inputs.bytes(size);
        byte[] result = new byte[size];
        return () -> {
            for (int i = 0; i < result.length; i++) {
                result[i] = (byte) Math.min((pixels[i] & 255) * 5 >> 2, 255);
            }
            return result[size / 2];
        };
    }

    public static Job mix(int size) {
        int[] values = Inputs.ints(size);
        long[] hashes = new long[size];
        return () -> {
            for (int i = 0; i < hashes.length; i++) {
                hashes[i] = Long.rotateLeft(values[i] * 0x9E3779B97F4A7C15L, 31);
            }
            return Long.hashCode(hashes[size / 2]);
        };
    }

    public static Job quantize(int size) {
        double[] samples = Inputs.doubles(size);
        int[] levels = new int[size];
        return () -> {
            for (int i = levels.length - 1; i >= 0; i--) {
                levels[i] = (int) Math.floor(samples[i] * 1000);
            }
            return levels[size / 2];
        };
    }

    public static Job peak(int size) {
        double[] samples = Inputs.doubles(size);
        return () -> {
            double peak = 0;
            for (double sample : samples) {
                peak = Math.max(peak, Math.abs(sample));
            }
            return Double.hashCode(peak);
        };
    }
}
