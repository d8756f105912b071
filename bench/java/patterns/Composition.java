package patterns;

import java.util.function.IntUnaryOperator;

/** Four lambdas joined by andThen, whose own two call sites see them all. */
public final class Composition extends Pattern {
    private final IntUnaryOperator pipeline =
            IntUnaryOperator.identity().andThen(x -> x * 5).andThen(x -> x ^ (x >> 3)).andThen(x -> x + 11);

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += pipeline.applyAsInt(i);
        }
        return sum;
    }
}
