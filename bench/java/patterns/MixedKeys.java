package patterns;

import java.util.HashMap;
import java.util.Map;

/** hashCode and equals inside one HashMap, on keys of five classes. */
public final class MixedKeys extends Pattern {
    record Point(int x, int y) {}

    private final Object[] keys = inTurn(new Object[ITEMS], 5, this::create);
    private final Map<Object, Integer> values = new HashMap<>();

    public MixedKeys() {
        for (Object key : keys) {
            values.putIfAbsent(key, values.size());
        }
    }

    private Object create(int kind) {
        int number = random.nextInt(1000);
        return switch (kind) {
            case 0 -> Integer.valueOf(number);
            case 1 -> Long.valueOf(number);
            case 2 -> "key" + number;
            case 3 -> Double.valueOf(number);
            default -> new Point(number, -number);
        };
    }

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += values.get(keys[i]);
        }
        return sum;
    }
}
