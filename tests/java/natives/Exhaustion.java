package natives;

/** Runs out of stack or of heap, and prints what is thrown. */
public class Exhaustion {
    private static int zero;
    private static Object[] chain;

    public static void main(String[] arguments) {
        if (arguments[0].equals("stack")) {
            exhaustStack();
        } else {
            exhaustHeap();
        }
    }

    /** The deepest frames have no room to make the ArithmeticException, and overflow again. */
    private static int divideAtTheBottom() {
        try {
            return divideAtTheBottom();
        } catch (StackOverflowError e) {
            return 1 / zero;
        }
    }

    private static void exhaustStack() {
        for (int round = 0; round < 2; round++) {
            try {
                divideAtTheBottom();
            } catch (ArithmeticException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    private static void exhaustHeap() {
        for (int round = 0; round < 2; round++) {
            try {
                while (true) {
                    chain = new Object[] {chain};
                }
            } catch (OutOfMemoryError e) {
                chain = null;
                System.out.println(e.getMessage());
                if (round == 0) {
                    System.out.println(e.getStackTrace()[0].getMethodName());
                }
            }
        }
    }
}
