import java.lang.invoke.MethodHandle;

/** Code behind a cast that always fails still gets compiled, for a known object that has none of what it reads. */
public class FailingCasts {
    record Named(String name) {}

    private static final Object NUMBER = Integer.valueOf(0x7654_3210);
    private static final Object BITS = new long[] {-1, -1, -1, -1};

    private static Object storeIntoNoArray(Object value) {
        Object[] box = {new StringBuilder()};
        return ((Object[]) box[0])[0] = value;
    }

    private static void fails(String label, Report.Experiment experiment) {
        Report.repeat(label, () -> {
            try {
                return experiment.run();
            } catch (ClassCastException expected) {
                return "fails";
            }
        });
    }

    public static void main(String[] args) {
        System.out.println(new Named("linked").name());
        fails("string", () -> ((String) NUMBER).length());
        fails("record", () -> ((Named) NUMBER).name().length());
        fails("handle", () -> (int) ((MethodHandle) BITS).invokeExact());
        fails("array length", () -> ((int[]) NUMBER).length);
        fails("array store", () -> ((Object[]) NUMBER)[0] = "text");
        fails("array store, found late", () -> storeIntoNoArray("text"));
    }
}
