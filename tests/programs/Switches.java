import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Dense and sparse switches at their edges, and the switches that javac builds from them. */
public class Switches {
    enum Season { SPRING, SUMMER, AUTUMN, WINTER }

    static final int[] KEYS = {
        Integer.MIN_VALUE, -1000, -2, -1, 0, 1, 2, 3, 4, 5, 1000, Integer.MAX_VALUE - 1, Integer.MAX_VALUE,
    };

    static int dense(int key) {
        return switch (key) {
            case -1 -> 10;
            case 0, 2 -> 20;
            case 1 -> 30;
            case 4 -> 40;
            default -> 0;
        };
    }

    static int denseAtTheTop(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 3 -> 3;
            case 1000 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 0;
        };
    }

    @SuppressWarnings("fallthrough")
    static int fallingThrough(int key) {
        int steps = 0;
        switch (key) {
            case 0:
                steps += 1;
            default:
                steps += 10;
            case 1:
                steps += 100;
                break;
            case 2:
                steps += 1000;
        }
        return steps;
    }

    /** "Aa" and "BB" have the same hash code. */
    static int byString(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "" -> 3;
            default -> 0;
        };
    }

    static String byEnum(Season season) {
        return switch (season) {
            case SPRING, AUTUMN -> "mild";
            case SUMMER -> "hot";
            case WINTER -> "cold";
        };
    }

    /** A state machine: the switch is inside a loop, and its cases continue and leave that loop. */
    static int countWords(String text) {
        int words = 0;
        boolean inWord = false;
        scan:
        for (char letter : text.toCharArray()) {
            switch (letter) {
                case ' ', ',':
                    inWord = false;
                    continue;
                case '.':
                    break scan;
                default:
                    words += inWord ? 0 : 1;
            }
            inWord = true;
        }
        return words;
    }

    static int[] onAllKeys(IntUnaryOperator function) {
        int[] results = new int[KEYS.length];
        for (int i = 0; i < KEYS.length; i++) {
            results[i] = function.applyAsInt(KEYS[i]);
        }
        return results;
    }

    public static void main(String[] args) {
        Report.repeat("dense", () -> onAllKeys(Switches::dense));
        Report.repeat("dense at the top", () -> onAllKeys(Switches::denseAtTheTop));
        Report.repeat("sparse", () -> onAllKeys(Switches::sparse));
        Report.repeat("falling through", () -> onAllKeys(Switches::fallingThrough));
        Report.repeat("strings", () -> Stream.of("Aa", "BB", "C#", "").map(Switches::byString).toList());
        Report.repeat("null string", () -> byString(null));
        Report.repeat("enums", () -> Stream.of(Season.values()).map(Switches::byEnum).toList());
        Report.repeat("state machine", () -> countWords("one, two  three. four"));
    }
}
