package patterns;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A site that gets hot with one class after another, and is then measured with two that it has not seen. */
public final class PhaseChange extends Pattern {
    private static final int EARLIER_PHASES = 4;
    private static final int PASSES_PER_PHASE = 200;

    private final IntUnaryOperator[] steps = new IntUnaryOperator[ITEMS];

    public PhaseChange() {
        for (int phase = 0; phase < EARLIER_PHASES; phase++) {
            Arrays.fill(steps, create(phase));
            for (int i = 0; i < PASSES_PER_PHASE; i++) {
                pass();
            }
        }
        inTurn(steps, 2, kind -> create(EARLIER_PHASES + kind));
    }

    private static IntUnaryOperator create(int kind) {
        return switch (kind) {
            case 0 -> x -> x + 1;
            case 1 -> x -> x * 3;
            case 2 -> x -> x ^ 5;
            case 3 -> x -> x >> 2;
            case 4 -> x -> x - 9;
            default -> x -> x & 77;
        };
    }

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += steps[i].applyAsInt(i);
        }
        return sum;
    }
}
