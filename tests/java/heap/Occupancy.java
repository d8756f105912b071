package heap;

/** Fills the heap with live data, and prints the percentage of the maximum that it reached. */
public class Occupancy {
    static final int ARRAY_HEADER = 16;

    static long fill(int elements) {
        long bytes = 0;
        try {
            for (Object[] head = null; ; bytes += ARRAY_HEADER + 4L * elements) {
                Object[] link = new Object[elements];
                link[0] = head;
                head = link;
            }
        } catch (OutOfMemoryError expected) {
            return bytes;
        }
    }

    public static void main(String[] args) {
        long bytes = fill(Integer.parseInt(args[0]));
        System.out.print(100 * bytes / Runtime.getRuntime().maxMemory());
    }
}
