/** A method has one vtable slot in a whole hierarchy, but an interface's method has not. */
public class Tables {
    public static void main(String[] args) {
        Flier[] fliers = {new Duck(), new Plane()};
        int total = 0;
        for (Flier flier : fliers) {
            total += flier.height();
        }
        System.out.println(total);
    }
}

interface Flier {
    int height();

    default boolean isAirborne() {
        return height() > 0;
    }
}

abstract class Bird {
    abstract String call();

    int legs() {
        return 2;
    }
}

class Duck extends Bird implements Flier {
    @Override
    String call() {
        return "quack";
    }

    @Override
    public int height() {
        return 300;
    }
}

class Plane implements Flier {
    @Override
    public int height() {
        return 10_000;
    }
}
