import java.util.List;

/** Which method each kind of call selects, and which field a name means. */
public class Selection {
    interface Greeter {
        default String greet() {
            return "Greeter." + secret();
        }

        private String secret() {
            return "secret";
        }

        static String helper() {
            return "static";
        }
    }

    interface Polite extends Greeter {
        @Override
        default String greet() {
            return "Polite>" + Greeter.super.greet();
        }
    }

    static class Base {
        String label = "base field";
        final String seenByConstructor = name();

        String name() {
            return "Base";
        }

        private String own() {
            return "Base.own";
        }

        Object covariant() {
            return "object";
        }

        public String greet() {
            return "Base.greet";
        }
    }

    static class Middle extends Base {
        String label = "middle field";

        @Override
        String name() {
            return "Middle:" + label;
        }

        String own() {
            return "Middle.own";
        }
    }

    static final class Leaf extends Middle implements Polite {
        @Override
        String name() {
            return "Leaf>" + super.name();
        }

        @Override
        String covariant() {
            return "string";
        }
    }

    abstract static class Silent implements Greeter {}

    static class MostSpecific extends Silent implements Polite {}

    // Deeper than a class's display of its superclasses.
    static class Level4 extends Middle {}
    static class Level5 extends Level4 {}
    static class Level6 extends Level5 {}
    static class Level7 extends Level6 {}
    static class Level8 extends Level7 {}
    static class Level9 extends Level8 {}
    static class Level10 extends Level9 {}

    static String throughInterface(Greeter greeter) {
        return greeter.greet();
    }

    static List<Boolean> typeTests(Object object) {
        return List.of(object instanceof Base, object instanceof Level7, object instanceof Level9,
                object instanceof Level10, object instanceof Greeter);
    }

    public static void main(String[] args) {
        Leaf leaf = new Leaf();
        Base base = leaf;
        Report.repeat("overriding", () -> base.name());
        Report.repeat("during construction", () -> new Leaf().seenByConstructor);
        Report.repeat("hidden field", () -> base.label + ", " + leaf.label);
        Report.repeat("private method", () -> base.own() + ", " + leaf.own());
        Report.repeat("bridge", () -> base.covariant());
        Report.repeat("a class beats a default", () -> throughInterface(leaf));
        Report.repeat("most specific default", () -> throughInterface(new MostSpecific()));
        Report.repeat("default through a class", () -> ((Silent) new MostSpecific()).greet());
        Report.repeat("plain default", () -> throughInterface(new Silent() {}));
        Report.repeat("null receiver", () -> throughInterface(null));
        Report.repeat("static in an interface", Greeter::helper);
        Report.repeat("deep class", () -> typeTests(new Level9()));
        Report.repeat("shallow class", () -> typeTests(leaf));
        Report.repeat("null", () -> typeTests(null));
    }
}
