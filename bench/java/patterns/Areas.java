package patterns;

/** Five classes in random order, with floating-point bodies. */
public final class Areas extends Pattern {
    interface Shape {
        double area();
    }

    record Circle(double radius) implements Shape {
        public double area() {
            return Math.PI * radius * radius;
        }
    }

    record Square(double side) implements Shape {
        public double area() {
            return side * side;
        }
    }

    record Rectangle(double width, double height) implements Shape {
        public double area() {
            return width * height;
        }
    }

    record Triangle(double base, double height) implements Shape {
        public double area() {
            return 0.5 * base * height;
        }
    }

    record Ring(double outer, double inner) implements Shape {
        public double area() {
            return Math.PI * (outer * outer - inner * inner);
        }
    }

    private final Shape[] shapes = atRandom(new Shape[ITEMS], 5, kind -> switch (kind) {
        case 0 -> new Circle(random.nextDouble());
        case 1 -> new Square(random.nextDouble());
        case 2 -> new Rectangle(random.nextDouble(), 2);
        case 3 -> new Triangle(random.nextDouble(), 3);
        default -> new Ring(1, random.nextDouble());
    });

    @Override
    int run(int from, int to) {
        double total = 0;
        for (int i = from; i < to; i++) {
            total += shapes[i].area();
        }
        return (int) total;
    }
}
