package patterns;

import java.util.List;
import java.util.function.Consumer;

/** Twelve lambdas in turn, all with side effects. */
public final class Commands extends Pattern {
    static final class Machine {
        int a;
        int b;
        int c;
    }

    private static final List<Consumer<Machine>> COMMANDS = List.of(
            m -> m.a++,
            m -> m.b += m.a,
            m -> m.c ^= m.b,
            m -> m.a <<= 1,
            m -> m.b--,
            m -> m.c += 7,
            m -> m.a ^= m.c,
            m -> m.b *= 3,
            m -> m.c >>= 1,
            m -> m.a -= m.b,
            m -> m.b |= 1,
            m -> m.c = -m.c);

    @SuppressWarnings({"unchecked", "rawtypes"})
    private final Consumer<Machine>[] program = inTurn(new Consumer[ITEMS], COMMANDS.size(), COMMANDS::get);

    @Override
    int run(int from, int to) {
        Machine machine = new Machine();
        for (int i = from; i < to; i++) {
            program[i].accept(machine);
        }
        return machine.a + machine.b + machine.c;
    }
}
