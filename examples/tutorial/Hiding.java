/** A field is chosen by the declared type, a method by the object. */
public class Hiding {
    public static void main(String[] args) {
        Parent p = new Child();
        String field = p.name;
        String overridden = p.greet();
        String inherited = p.family();
        System.out.println(field + ", " + overridden + ", " + inherited);
    }
}

class Parent {
    String name = "parent";

    String greet() {
        return "good day";
    }

    String family() {
        return "the family";
    }
}

class Child extends Parent {
    String name = "child";

    @Override
    String greet() {
        return "hi";
    }
}
