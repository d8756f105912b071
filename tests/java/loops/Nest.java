package loops;

/** Two loops with one header, as code has them that is entered at its inner loop. */
public class Nest {
  public static void main(String[] args) {
    int[] values = new int[1000];
    int round = 0;
    int i = 0;
    while (true) {
      if (i < values.length) {
        values[i++] += round;
        continue;
      }
      if (++round == 500) {
        break;
      }
      i = 0;
    }
    System.out.println(values[0] + values[999]);
  }
}
