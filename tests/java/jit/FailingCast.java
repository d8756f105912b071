package jit;

/** Calls a method behind a cast that the compiler can see will fail. */
public class FailingCast {
    static class Wanted {
        int wanted() {
            return 1;
        }
    }

    /** Its method has the same place in the vtable. */
    static class Stranger {
        int unrelated() {
            return 2;
        }
    }

    static int call(Object object) {
        return ((Wanted) object).wanted();
    }

    static int run(boolean fails) {
        return fails ? call(new Stranger()) : call(new Wanted());
    }

    public static void main(String[] arguments) {
        int sum = new Stranger().unrelated();
        for (int i = 0; i < 1000; i++) {
            try {
                sum += run(i % 2 == 0);
            } catch (ClassCastException e) {
                sum--;
            }
        }
        System.out.println(sum);
    }
}
