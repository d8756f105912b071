import java.util.List;

/** Sums areas through one call site, which sees one, then two, then four classes of shape. */
public class Shapes {
    interface Shape {
        double area();
    }

    record Circle(double radius) implements Shape {
        public double area() {
            return Math.PI * radius * radius;
        }
    }

    record Rectangle(double width, double height) implements Shape {
        public double area() {
            return width * height;
        }
    }

    record Triangle(double base, double height) implements Shape {
        public double area() {
            return base * height / 2;
        }
    }

    record Ring(Circle outer, Circle inner) implements Shape {
        public double area() {
            return outer.area() - inner.area();
        }
    }

    static final int CALLS = 1_000_000;

    static double totalArea(Shape[] shapes) {
        double total = 0;
        for (int i = 0; i < CALLS; i++) {
            total += shapes[i % shapes.length].area();
        }
        return total;
    }

    public static void main(String[] args) {
        List<Shape> shapes = List.of(
                new Circle(1), new Rectangle(2, 3), new Triangle(4, 5), new Ring(new Circle(3), new Circle(2)));
        for (int kinds = 1; kinds <= shapes.size(); kinds *= 2) {
            double total = totalArea(shapes.subList(0, kinds).toArray(new Shape[0]));
            System.out.println(kinds + " of " + shapes.size() + " kinds of shape: total area " + Math.round(total));
        }
    }
}
