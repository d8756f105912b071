import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Short-lived objects in many shapes of code. Late in each run, a path that has never been taken needs them whole. */
public class Escapes {
    private static final int CALLS = 40_000;
    private static final int LATE = CALLS - 100;

    interface Case {
        long run(int i);
    }

    static final class Cell {
        byte small;
        char letter;
        boolean flag;
        int count;
        long wide;
        double real;
        Cell next;

        Cell(int count) {
            this.count = count;
        }

        synchronized void add(int amount) {
            count += amount;
        }

        long sum() {
            return small + letter + (flag ? 1 : 0) + count + wide + (long) real + (next == null ? 0 : next.count);
        }
    }

    record Point(int x, long y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static final Cell SHARED = new Cell(0);
    static final Map<Integer, Integer> SQUARES = new HashMap<>();
    static final List<Integer> FOUR = new ArrayList<>(List.of(1, 2, 3, 4));
    static Object sink;

    static long fields(int i) {
        Cell cell = new Cell(i);
        cell.small = (byte) i;
        cell.letter = (char) -i;
        cell.flag = i % 3 == 0;
        if (i % 2 == 0) {
            cell.wide = (long) i << 33;
        } else {
            cell.real = i / 2.0;
        }
        if (i > LATE) {
            sink = cell;
            ((Cell) sink).count++;
        }
        return cell.sum();
    }

    static long nested(int i) {
        Cell inner = new Cell(i);
        Cell[] pair = {new Cell(1), new Cell(2)};
        pair[0].next = inner;
        pair[1].next = inner;
        if (i > LATE) {
            sink = pair;
            ((Cell[]) sink)[0].next.count = 7;
        }
        return pair[1].sum() + pair.length + (pair[0] == pair[1] ? 1 : 0) + (pair[0].next == inner ? 10 : 0);
    }

    static long mutatedInLoop(int i) {
        Cell cell = new Cell(0);
        for (int k = 0; k < (i & 7); k++) {
            cell.count += k;
            cell.wide ^= cell.count * 31L;
            if (i > LATE && k == 3) {
                sink = cell;
            }
        }
        return cell.sum() + (sink == cell ? 1000 : 0);
    }

    static long replacedInLoop(int i) {
        Point total = new Point(0, 1);
        for (int k = 0; k < (i & 7); k++) {
            total = total.plus(new Point(k, i));
            if (i > LATE) {
                sink = total;
            }
        }
        return total.x + total.y;
    }

    static long chosen(int i) {
        Point point = i % 3 == 0 ? new Point(i, 1) : new Point(2, i);
        if (i > LATE) {
            sink = point;
        }
        return point.x * 3L + point.y;
    }

    static Point halfOf(int i) {
        return i % 2 == 0 ? new Point(i / 2, i) : null;
    }

    static long optional(int i) {
        Point half = halfOf(i);
        if (half == null) {
            return -1;
        }
        if (i > LATE) {
            sink = half;
        }
        return half.x + half.y;
    }

    static long seldomEscaping(int i) {
        Cell cell = new Cell(i);
        cell.wide = i * 5L;
        if (i % 64 == 0) {
            sink = cell;
            return ((Cell) sink).sum();
        }
        return cell.count + cell.wide;
    }

    static long locked(int i) {
        Cell cell = new Cell(i);
        boolean wasHeld = false;
        synchronized (cell) {
            cell.add(2);
            synchronized (SHARED) {
                if (i > LATE) {
                    wasHeld = Thread.holdsLock(cell);
                }
            }
        }
        return cell.count + (wasHeld ? 100 : 0) + (i > LATE && Thread.holdsLock(cell) ? 1000 : 0);
    }

    static long iterated(int i) {
        long sum = 0;
        for (int element : FOUR) {
            sum += element * i;
        }
        return sum;
    }

    static long boxed(int i) {
        Integer first = i % 300;
        Long total = 0L;
        for (int k = 0; k < 3; k++) {
            total += first;
        }
        if (i > LATE) {
            return first == Integer.valueOf(i % 300) ? 1 : 2;
        }
        return total;
    }

    static long boxesCompared(int i) {
        Integer first = i % 400 - 200;
        Integer second = i % 400 - 200;
        Character letter = (char) (i % 200);
        Short small = (short) (i % 400 - 200);
        sink = Short.valueOf((short) (i % 400 - 200));
        return (first == second ? 1 : 0) + (letter == Character.valueOf((char) (i % 200)) ? 2 : 0)
                + (small == sink ? 4 : 0);
    }

    static long lookedUp(int i) {
        return SQUARES.getOrDefault(i % 300, -1);
    }

    static long aliased(int i) {
        Cell first = new Cell(1);
        Cell second = new Cell(2);
        Cell either = i % 3 == 0 ? first : second;
        either.count += i;
        return first.count * 7L + second.count;
    }

    static long swappedInLoop(int i) {
        Cell first = new Cell(1);
        Cell second = new Cell(2);
        for (int k = 0; k < (i & 7); k++) {
            Cell former = first;
            first = second;
            second = k == 4 ? first : former;
            first.count += second.count;
        }
        return first.count * 7L + second.count;
    }

    static long chained(int i) {
        Cell head = new Cell(i);
        for (int k = 0; k < (i & 7); k++) {
            Cell cell = new Cell(k);
            cell.next = head;
            head = cell;
        }
        long sum = 0;
        for (Cell cell = head; cell != null; cell = cell.next) {
            sum = sum * 3 + cell.count;
        }
        return sum;
    }

    static long cyclic(int i) {
        Cell first = new Cell(i);
        first.next = new Cell(2);
        first.next.next = first;
        first.next.next.count++;
        return first.sum();
    }

    static void failOnThirds(int i) {
        if (i % 3 == 0) {
            throw new IllegalStateException();
        }
    }

    static long caught(int i) {
        Cell cell = new Cell(1);
        try {
            cell.count = 2;
            failOnThirds(i);
            cell.count = 3;
            failOnThirds(i + 1);
        } catch (IllegalStateException e) {
            cell.wide = 10;
        }
        return cell.sum();
    }

    static long relocked(int i) {
        synchronized (SHARED) {
            SHARED.count = 0;
            SHARED.add(i);
            synchronized (SHARED) {
                if (i > LATE) {
                    SHARED.notify();
                }
            }
        }
        SHARED.add(1);
        SHARED.add(2);
        return SHARED.count + (Thread.holdsLock(SHARED) ? 1000 : 0);
    }

    static long overwritten(int i) {
        Cell cell = new Cell(0);
        cell.next = cell;
        cell.wide = i;
        cell.wide = 0;
        cell.flag = false;
        sink = cell;
        return ((Cell) sink).sum();
    }

    static Map<String, Case> cases() {
        Map<String, Case> cases = new LinkedHashMap<>();
        cases.put("fields", Escapes::fields);
        cases.put("nested", Escapes::nested);
        cases.put("mutatedInLoop", Escapes::mutatedInLoop);
        cases.put("replacedInLoop", Escapes::replacedInLoop);
        cases.put("chosen", Escapes::chosen);
        cases.put("optional", Escapes::optional);
        cases.put("seldomEscaping", Escapes::seldomEscaping);
        cases.put("locked", Escapes::locked);
        cases.put("iterated", Escapes::iterated);
        cases.put("boxed", Escapes::boxed);
        cases.put("boxesCompared", Escapes::boxesCompared);
        cases.put("lookedUp", Escapes::lookedUp);
        cases.put("aliased", Escapes::aliased);
        cases.put("swappedInLoop", Escapes::swappedInLoop);
        cases.put("chained", Escapes::chained);
        cases.put("cyclic", Escapes::cyclic);
        cases.put("caught", Escapes::caught);
        cases.put("relocked", Escapes::relocked);
        cases.put("overwritten", Escapes::overwritten);
        return cases;
    }

    static long hashOf(Case code, int calls, int period) {
        long hash = 0;
        for (int call = 0; call < calls; call++) {
            hash = hash * 31 + code.run(call % period);
        }
        return hash;
    }

    /** With the name of a case and a number of calls, runs only that case, and never its late paths. */
    public static void main(String[] args) {
        for (int i = 0; i < 200; i++) {
            SQUARES.put(i, i * i);
        }
        if (args.length > 0) {
            System.out.println(hashOf(cases().get(args[0]), Integer.parseInt(args[1]), LATE));
            return;
        }
        cases().forEach((name, code) -> Report.once(name, () -> hashOf(code, CALLS, CALLS)));
    }
}
