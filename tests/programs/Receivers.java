/** Hot call sites that meet one class after another, each class being loaded only after the site has been compiled. */
public class Receivers {
    static final int CLASSES = 12;
    static final int ROUNDS = 3000;

    interface Operation {
        int apply(int value);
    }

    abstract static class Step implements Operation {
        int weight() {
            return 1;
        }
    }

    /** Each case is a class of its own, which is loaded when the case is first reached. */
    static Object newStep(int kind) {
        return switch (kind) {
            case 0 -> new Step() {
                public int apply(int value) { return value + 1; }
            };
            case 1 -> new Step() {
                public int apply(int value) { return value * 3; }
                int weight() { return 2; }
            };
            case 2 -> new Step() {
                public int apply(int value) { return value ^ 0x55; }
            };
            case 3 -> new Step() {
                public int apply(int value) { return value - weight(); }
                int weight() { return super.weight() + 4; }
            };
            case 4 -> new Step() {
                public synchronized int apply(int value) { return ~value; }
            };
            case 5 -> new Step() {
                final int[] table = {3, 1, 4, 1};
                public int apply(int value) { return value + table[value & 3]; }
            };
            case 6 -> new Step() {
                public int apply(int value) { return value / (value & 7); }
            };
            case 7 -> new Step() {
                public int apply(int value) { return Integer.rotateLeft(value, 7); }
                int weight() { return 8; }
            };
            case 8 -> new Step() {
                public int apply(int value) { return (int) (value * 0.75); }
            };
            case 9 -> new Step() {
                int calls;
                public int apply(int value) { return value + calls++; }
            };
            case 10 -> new Step() {
                public int apply(int value) { return value < 0 ? apply(value >>> 1) : value + 10; }
                int weight() { return 11; }
            };
            default -> new Step() {
                public int apply(int value) { return new int[] {value, 11}[value & 1]; }
            };
        };
    }

    static int callBoth(Step step, int value) {
        Operation operation = step;
        try {
            return operation.apply(value) + step.weight();
        } catch (ArithmeticException e) {
            return value + 1;
        }
    }

    static long run(Step[] steps, int count, boolean shuffled) {
        long sum = 0;
        int value = 1;
        int random = 12345;
        for (int round = 0; round < ROUNDS; round++) {
            random = random * 1_103_515_245 + 12_345;
            value = callBoth(steps[(shuffled ? random >>> 16 : round) % count], value + round);
            sum += value;
        }
        return sum;
    }

    public static void main(String[] args) {
        Step[] steps = new Step[CLASSES];
        for (int count = 1; count <= CLASSES; count++) {
            steps[count - 1] = (Step) newStep(count - 1);
            System.out.println(count + " classes: " + run(steps, count, false) + " " + run(steps, count, true));
        }
        System.out.println("one class again: " + run(steps, 1, false));
    }
}
