import java.util.Arrays;

/** Loops over whole elements, of every type and length, and with arrays that are the same or overlap. */
public class VectorLoops {
  private static final int ROUNDS = 1200;
  private static final int SIZE = 150;

  static void fill(boolean[] flags, int from, int to) {
    for (int i = from; i < to; i++) {
      flags[i] = true;
    }
  }

  static void bytes(byte[] out, byte[] in, int key, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (byte) ((in[i] ^ key) + out[i]);
    }
  }

  static void chars(char[] out, char[] in, int factor, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (char) (in[i] * factor - 77);
    }
  }

  static void halved(short[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = (short) (values[i] + 999 >> 1);
    }
  }

  static void ints(int[] out, int[] in, int floor, int count) {
    for (int i = 0; i <= count - 1; i++) {
      out[i] = Math.max(in[i] >> 3, floor) * out[i] + (in[i] >>> 9);
    }
  }

  static int shifted(int[] out, int at, int[] in, int count) {
    for (int i = 0; i < count; i++) {
      out[at++] = in[i] + 1;
    }
    return at;
  }

  static void longs(long[] out, long[] in, long mask, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (in[i] << 33 | mask) - out[i];
    }
  }

  static void floats(float[] out, float[] in, float scale, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (out[i] - in[i]) / scale;
    }
  }

  static void clamped(float[] out, float[] in, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = Math.min(Math.max(in[i], 0f), 40f);
    }
  }

  static double doubles(double[] out, double[] in, double factor, int count) {
    double kept = factor * 3;
    for (int i = 0; i < count; i++) {
      out[i] = Math.sqrt(out[i]) + factor * in[i];
    }
    return kept + factor;
  }

  static void swapped(int[] a, int[] b, int count) {
    for (int i = 0; i < count; i++) {
      int first = a[i];
      a[i] = b[i] + 5;
      b[i] ^= first;
    }
  }

  public static void main(String[] args) {
    byte[][] bytes = new byte[2][SIZE];
    char[][] chars = new char[2][SIZE];
    short[] shorts = new short[SIZE];
    int[][] ints = new int[2][SIZE];
    long[][] longs = new long[2][SIZE];
    float[][] floats = new float[2][SIZE];
    double[][] doubles = new double[2][SIZE];
    long hash = 0;
    for (int round = 0; round < ROUNDS; round++) {
      int count = round % (SIZE - 3);
      int in = round % 5 == 0 ? 0 : 1;
      int place = round % SIZE;
      int noise = round * 0x9E3779B9;
      bytes[1][place] = (byte) (noise >> 9);
      chars[1][place] = (char) noise;
      shorts[place] = (short) noise;
      ints[1][place] = noise;
      longs[1][place] = noise;
      floats[1][place] = noise;
      doubles[1][place] = round;

      boolean[] flags = new boolean[SIZE];
      fill(flags, round % 4, count);
      bytes(bytes[0], bytes[in], round, count);
      chars(chars[0], chars[in], noise, count);
      halved(shorts, count);
      ints(ints[0], ints[in], -round, count);
      hash += Arrays.hashCode(ints[0]) + shifted(ints[0], round % 3, ints[in], count);
      swapped(ints[0], ints[in], count);
      longs(longs[0], longs[in], round, count);
      floats(floats[0], floats[in], 1.5f, count);
      float[] unusual = floats[1].clone();
      unusual[round % SIZE] = Float.NaN;
      unusual[round * 7 % SIZE] = -0f;
      clamped(unusual, unusual, count);
      hash += Arrays.hashCode(unusual);
      hash += Double.hashCode(doubles(doubles[0], doubles[in], 0.3, count));

      hash = hash * 31 + Arrays.deepHashCode(new Object[] {flags, bytes, chars, shorts, ints, longs, floats, doubles});
      if (round % 200 == 199) {
        System.out.println(hash);
      }
    }
  }
}
