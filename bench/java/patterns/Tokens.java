package patterns;

/** No call at all: a chain of instanceof tests over five classes in turn. */
public final class Tokens extends Pattern {
    private final Object[] tokens = inTurn(new Object[ITEMS], 5, kind -> switch (kind) {
        case 0 -> random.nextInt();
        case 1 -> "word";
        case 2 -> new StringBuilder("text");
        case 3 -> new int[3];
        default -> 2.5;
    });

    private static int weigh(Object token) {
        if (token instanceof Integer number) {
            return number;
        }
        if (token instanceof CharSequence text) {
            return text.length();
        }
        if (token instanceof int[] numbers) {
            return numbers.length;
        }
        return ((Number) token).intValue();
    }

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += weigh(tokens[i]);
        }
        return sum;
    }
}
