/** Each call gets a frame of its own: numbered locals and an operand stack. */
public class Frames {
    public static void main(String[] args) {
        Scale scale = new Scale();
        long result = 1 + scale.power(10L, 1);
        System.out.println(result);
    }
}

class Scale {
    long power(long base, int exponent) {
        return exponent == 0 ? 1 : base * power(base, exponent - 1);
    }
}
