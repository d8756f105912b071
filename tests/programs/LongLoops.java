import java.util.ArrayList;
import java.util.List;

/** Methods that are called once and loop for long, so that they move into compiled code with all their state. */
public class LongLoops {
    static final int ROUNDS = 60_000;

    static String everyKindOfVariable(long wide, float single) {
        double real = 0.25;
        int[] counts = new int[4];
        String untouched = "kept";
        for (int i = 0; i < ROUNDS; i++) {
            wide = wide * 31 + i;
            single += 0.5f;
            real = real * 0.999 + i;
            counts[(int) (wide >>> 62)]++;
        }
        return wide + " " + single + " " + real + " " + counts[3] + " " + untouched;
    }

    static long enteredInTheInnerLoop() {
        long sum = 0;
        for (int outer = 1; outer <= 3; outer++) {
            for (int inner = 0; inner < ROUNDS; inner++) {
                sum += inner % outer;
            }
            sum *= 7;
        }
        return sum;
    }

    /** The loop is inside a switch expression, so the operand stack is not empty. */
    static long withValuesOnTheStack(long base) {
        return base * 3 + switch ((int) base) {
            case 0 -> 0;
            default -> {
                long sum = 0;
                for (int i = 0; i < ROUNDS; i++) {
                    sum += i ^ base;
                }
                yield sum;
            }
        };
    }

    static synchronized boolean holdingLocks(Object lock) {
        boolean held = true;
        synchronized (lock) {
            for (int i = 0; i < ROUNDS; i++) {
                held &= i % 1000 != 0 || Thread.holdsLock(lock);
            }
        }
        return held && !Thread.holdsLock(lock);
    }

    static int leftByAnException() {
        int[] numbers = new int[ROUNDS];
        int index = 0;
        try {
            while (true) {
                numbers[index] = index++;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return index + numbers[ROUNDS - 1];
        }
    }

    static int throwingToTheCaller() {
        int sum = 0;
        for (int i = ROUNDS; ; i--) {
            sum += ROUNDS / i;
        }
    }

    static int allocating() {
        List<int[]> kept = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            int[] pair = {i, -i};
            if (i % 1000 == 0) {
                kept.add(pair);
            }
        }
        return kept.get(kept.size() - 1)[1];
    }

    public static void main(String[] args) {
        Report.once("every kind of variable", () -> everyKindOfVariable(1, 2));
        Report.once("inner loop", LongLoops::enteredInTheInnerLoop);
        Report.once("values on the stack", () -> withValuesOnTheStack(5));
        Report.once("locks", () -> holdingLocks(new Object()) && !Thread.holdsLock(LongLoops.class));
        Report.once("handler", LongLoops::leftByAnException);
        Report.once("thrown to the caller", LongLoops::throwingToTheCaller);
        Report.once("allocating", LongLoops::allocating);
    }
}
