package natives;

import java.util.List;

/** Calls with more integer and more floating-point arguments than any convention has registers for. */
public class ManyArguments {
    static native String outward(
            byte b0, double d0, char c0, float f0, short s0, double d1, int i0, float f1, long j0, double d2,
            boolean z0, float f2, Object o0, double d3, byte b1, float f3, char c1, double d4, short s1, float f4,
            int i1, double d5, long j1, float f5, boolean z1, Object o1);

    static String back(
            byte b0, double d0, char c0, float f0, short s0, double d1, int i0, float f1, long j0, double d2,
            boolean z0, float f2, Object o0, double d3, byte b1, float f3, char c1, double d4, short s1, float f4,
            int i1, double d5, long j1, float f5, boolean z1, Object o1) {
        return List.of(b0, d0, (int) c0, f0, s0, d1, i0, f1, j0, d2, z0, f2, o0, d3, b1, f3, (int) c1, d4, s1, f4,
                i1, d5, j1, f5, z1, o1).toString();
    }

    static String roundTrip(int round) {
        return outward((byte) -1, 0.5, '\ufffe', -1.5f, (short) -2, 1e300, round, 2.5f, Long.MIN_VALUE, -0.0,
                true, 3.5f, "first", 4.5, (byte) -128, 5.5f, '\u8000', 6.5, (short) -32768, 7.5f,
                -round, round + 0.25, 1L << 40, Float.MIN_VALUE, false, "last");
    }
}
