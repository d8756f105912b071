import java.util.ArrayList;
import java.util.List;

/** Fills the heap, lets go, and prints how many mebibytes it held. */
public class Hoarder {
    public static void main(String[] args) {
        List<byte[]> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new byte[1 << 16]);
            }
        } catch (OutOfMemoryError e) {
            int mebibytes = hoard.size() >> 4;
            hoard.clear();
            System.out.println(mebibytes);
        }
    }
}
