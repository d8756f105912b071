package jit;

/** Deoptimizes where the interpreter's stack is full, so that a loop runs in a frame beyond its limit. */
public class FullStack {
    private static final int WARM_UP_CALLS = 20_000;
    private static int turns;

    static int sumIfAsked() {
        int sum = 0;
        for (int turn = 0; turn < turns; turn++) {
            sum += turn;
        }
        return sum;
    }

    static int inner() {
        return sumIfAsked() + 1;
    }

    static int outer() {
        return inner() - 1;
    }

    /** To be excluded from compilation. */
    static int descend() {
        try {
            return descend();
        } catch (StackOverflowError full) {
            return outer();
        }
    }

    public static void main(String[] args) {
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            outer();
        }
        turns = 10;
        System.out.println("sum: " + descend());
    }
}
