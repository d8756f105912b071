package patterns;

/** Three classes in turn, each of which returns a new object that dies at the next call. */
public final class Moves extends Pattern {
    record Position(int x, int y) {}

    interface Move {
        Position from(Position start);
    }

    private final Move[] moves = inTurn(new Move[ITEMS], 3, kind -> switch (kind) {
        case 0 -> start -> new Position(start.x() + 1, start.y());
        case 1 -> start -> new Position(start.x(), start.y() + start.x());
        default -> start -> new Position(-start.y(), start.x());
    });

    @Override
    int run(int from, int to) {
        Position position = new Position(from, to);
        for (int i = from; i < to; i++) {
            position = moves[i].from(position);
        }
        return position.x() + position.y();
    }
}
