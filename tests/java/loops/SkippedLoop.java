package loops;

/** A loop that is hot, and then often has nothing to do and no array to do it on. */
public class SkippedLoop {
  static int sum(int[] values, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += values[i];
    }
    return sum;
  }

  public static void main(String[] args) {
    int[] values = new int[100];
    java.util.Arrays.fill(values, 1);
    int total = 0;
    for (int round = 0; round < 2000; round++) {
      total += sum(values, 0, values.length) + (round < 1000 ? 0 : sum(null, round, round));
    }
    System.out.println(total);
  }
}
