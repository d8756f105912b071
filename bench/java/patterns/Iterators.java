package patterns;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedList;
import java.util.List;

/** One for-each loop over short collections of three classes. */
public final class Iterators extends Pattern {
    private static final List<Integer> ELEMENTS = List.of(3, 1, 4, 1, 5);

    private final Collection<?>[] collections = inTurn(new Collection<?>[ITEMS], 3, kind -> switch (kind) {
        case 0 -> new ArrayList<>(ELEMENTS);
        case 1 -> new LinkedList<>(ELEMENTS);
        default -> new ArrayDeque<>(ELEMENTS);
    });

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            for (Object element : collections[i]) {
                sum += (Integer) element;
            }
        }
        return sum;
    }
}
