package explain;

/** The deepest frame catches the overflow, and has no room for another call either. */
public class Overflow {
    public static void main(String[] args) {
        dive(0, 0, 0);
    }

    static void dive(long a, long b, long c) {
        try {
            dive(a, b, c);
        } catch (StackOverflowError e) {
            leaf(a, b, c, a, b, c, a, b, c, a, b, c);
        }
    }

    static void leaf(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l) {}
}
