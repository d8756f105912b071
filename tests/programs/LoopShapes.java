/** Loops and arithmetic that the optimizer rewrites. Each is made hot with ordinary inputs and then given its edges. */
public class LoopShapes {
  private static final int WARM_UP = 1500;
  private static final int SIZE = 67;
  private static final int MAX = Integer.MAX_VALUE;
  private static final int MIN = Integer.MIN_VALUE;

  interface Kernel {
    long run(int[] values, int from, int to);
  }

  static class Holder {
    int scale = 3;
    int[] table = numbers(SIZE);
  }

  static final class Wide extends Holder {
    int[] extra = numbers(SIZE);
  }

  static int[] numbers(int length) {
    int[] values = new int[length];
    for (int i = 0; i < length; i++) {
      values[i] = (i * 0x9E3779B9) >> 7;
    }
    return values;
  }

  static long whole(int[] values, int from, int to) {
    long sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum = sum * 3 + values[i];
    }
    for (int i = values.length - 1; i >= 0; i--) {
      sum = sum * 5 + values[i];
    }
    return sum;
  }

  static long up(int[] values, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum = sum * 3 + values[i];
    }
    return sum;
  }

  static long down(int[] values, int from, int to) {
    long sum = 0;
    for (int i = to - 1; i >= from; i -= 3) {
      sum = sum * 3 + values[i];
    }
    return sum;
  }

  static long pairs(int[] values, int from, int to) {
    for (int i = from; i < to - 1; i += 2) {
      values[i] += values[i + 1];
    }
    return 0;
  }

  static long scaled(int[] values, int from, int to) {
    long sum = 0;
    for (int i = 0; i <= (to - from) / 2 - 1; i++) {
      sum = sum * 3 + values[2 * i + from] - values[to - 1 - i];
    }
    return sum;
  }

  static long strided(int[] values, int from, int to) {
    int stride = from + 2;
    int steps = 0;
    for (int i = from; i < to && steps < 1000; i += stride) {
      values[i]++;
      steps++;
    }
    return steps;
  }

  static long untilEqual(int[] values, int from, int to) {
    int next = 0;
    for (int i = from; i != to; i++) {
      values[next++] ^= values[i] + 1;
    }
    return next;
  }

  static long bottomTested(int[] values, int from, int to) {
    long sum = 0;
    int i = from;
    do {
      sum = sum * 3 + values[i];
    } while (++i < to);
    return sum + i;
  }

  static long search(int[] values, int from, int to) {
    int wanted = to % 5 == 0 ? 1 : (50 * 0x9E3779B9) >> 7;
    int i = from;
    while (i < to && values[i] != wanted) {
      i++;
    }
    return i;
  }

  static final class Unlinked {
    static int value = 7;
  }

  static long leavesWithEffect(int[] values, int from, int to) {
    for (int i = from; i < to; i++) {
      if (values[i] == 0 && i == 0 && to == 17) {
        values[1]++;
        return Unlinked.value;
      }
    }
    return 0;
  }

  static long neighbours(int[] values, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      values[i] += values[i - 1];
    }
    return 0;
  }

  static long noArray(int[] values, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i += 2) {
      sum = sum * 3 + i;
      if (i < from) {
        return -sum;
      }
    }
    return sum;
  }

  static long invariants(Holder holder, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += holder.table[i] * holder.scale + holder.table[from];
    }
    return sum;
  }

  static long ofSubclass(Holder holder, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      if (holder instanceof Wide wide) {
        sum += wide.extra.length;
      }
      sum += i;
    }
    return sum;
  }

  static long aliased(Holder a, Holder b, int count) {
    a.scale = 1;
    b.scale = 1;
    for (int i = 0; i < count; i++) {
      a.scale += b.scale + i;
    }
    return a.scale;
  }

  static long fixedLength(int[] values, int from, int to) {
    long sum = from;
    for (int i = 0; i < 12; i++) {
      sum = sum * to + i;
    }
    return sum;
  }

  static long masked(int[] values, int from, int to) {
    int length = values.length;
    return length > 0 ? values[(length - 1) & to] + values[(from & MAX) % length] : -1;
  }

  static long identities(int[] values, int a, int b) {
    int sum = (a + 1234) + 4321;
    int low = (a << 24) >>> 24;
    return (sum - b + b) * 31L + low + (int) (long) b + (a >> 3 >> 30) + (byte) (b & 0xFF) + (long) (a / 4.0);
  }

  static long rotated(int[] values, int a, int b) {
    long wide = a * 0x1234567891L;
    return Integer.rotateLeft(a + 99, b) + (b << 7 | b >>> 25) + Long.rotateRight(wide, b) + (wide >>> 3 | wide << 61);
  }

  static long counted(int[] values, int from, int to) {
    values[from & 31] += to;
    values[3]++;
    return (to & from) != 0 ? values[1] - values[2] : to - values[4];
  }

  static long choosing(int[] values, int from, int to) {
    int count = 0;
    for (int value : values) {
      count += (value & 64) == 0 ? from : to + 1;
    }
    return count;
  }

  static long fresh(int[] values, int from, int to) {
    int[] counts = new int[(to & 7) + 2];
    int before = counts[1];
    counts[from & 1] = to;
    return before + counts[1] * 3L + counts[0];
  }

  static long seldom(int[] values, int from, int to) {
    long sum = 0;
    for (int i = 0; i < values.length; i++) {
      if (i == 9) {
        sum = sum * to / 7;
      }
      sum += values[i];
    }
    return sum;
  }

  private static long outcomeOf(Kernel kernel, int[] values, int from, int to) {
    long result;
    try {
      result = kernel.run(values, from, to);
    } catch (RuntimeException e) {
      result = e.getClass().getName().hashCode();
    }
    return result * 31 + java.util.Arrays.hashCode(values);
  }

  private static void check(String name, Kernel kernel) {
    long hash = 0;
    int[] warm = numbers(SIZE);
    for (int round = 0; round < WARM_UP; round++) {
      hash = hash * 31 + kernel.run(warm, round % 3, SIZE - round % 7);
    }
    for (int to = 1; to < 20; to++) {
      hash = hash * 31 + outcomeOf(kernel, numbers(SIZE), 0, to);
    }
    int[][] edges = {
      {5, 5}, {SIZE, SIZE}, {MAX, MIN + 9}, {MIN, MIN}, {MAX, MAX}, {3, SIZE + 2}, {-1, 9}, {-2, 9},
      {MAX - 9, MAX}, {MIN, MIN + 9}, {MIN + 1, MIN + 2}, {9, 5}
    };
    for (int[] edge : edges) {
      hash = hash * 31 + outcomeOf(kernel, numbers(SIZE), edge[0], edge[1]);
    }
    hash = hash * 31 + outcomeOf(kernel, new int[0], 0, 0) + outcomeOf(kernel, null, 0, 0);
    System.out.println(name + " " + (hash * 31 + outcomeOf(kernel, null, 0, 1)));
  }

  public static void main(String[] args) {
    Holder plain = new Holder();
    Holder wide = new Wide();
    check("whole", LoopShapes::whole);
    check("up", LoopShapes::up);
    check("down", LoopShapes::down);
    check("pairs", LoopShapes::pairs);
    check("scaled", LoopShapes::scaled);
    check("strided", LoopShapes::strided);
    check("untilEqual", LoopShapes::untilEqual);
    check("bottomTested", LoopShapes::bottomTested);
    check("search", LoopShapes::search);
    check("leavesWithEffect", LoopShapes::leavesWithEffect);
    check("neighbours", LoopShapes::neighbours);
    check("noArray", LoopShapes::noArray);
    check("invariants", (values, from, to) -> invariants(values == null ? null : plain, from, to));
    check("ofSubclass", (values, from, to) -> ofSubclass(values == null ? null : to % 2 == 0 ? plain : wide, from, to));
    check("aliased", (values, from, to) -> aliased(plain, from == 0 ? plain : wide, to & 63));
    check("fixedLength", LoopShapes::fixedLength);
    check("masked", LoopShapes::masked);
    check("identities", LoopShapes::identities);
    check("rotated", LoopShapes::rotated);
    check("counted", LoopShapes::counted);
    check("choosing", LoopShapes::choosing);
    check("fresh", LoopShapes::fresh);
    check("seldom", LoopShapes::seldom);
  }
}
