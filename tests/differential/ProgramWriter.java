package differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the program of one seed: a class hierarchy, some static methods, and a loop that makes them hot. */
final class ProgramWriter {
    /** Mostly few, as classes are slow to compile; sometimes more than an inline cache holds. */
    private static final List<Integer> HIERARCHY_SIZES = List.of(1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 11);
    private static final List<String> PARAMETER_TYPES = List.of(
            "int", "int", "int", "long", "long", "float", "double", "double", "byte", "short", "char", "boolean",
            "Box", "Box", "Node", "int[]", "Object");
    /** More than there are registers for arguments, or for values. */
    private static final int MANY = 18;

    private final long seed;
    private final Random random;
    private final int nodeClasses;
    private final CodeWriter code;

    private ProgramWriter(long seed) {
        this.seed = seed;
        // Random's first numbers are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
        nodeClasses = Grammar.oneOf(HIERARCHY_SIZES, random);
        code = new CodeWriter(random, nodeClasses);
    }

    static String sourceOf(long seed) {
        return new ProgramWriter(seed).write();
    }

    static String nodeClass(int index) {
        return index == 0 ? "Node" : "Node" + index;
    }

    private String write() {
        code.write("""
                package differential;
                import java.nio.charset.StandardCharsets;
                import java.util.Arrays;
                import java.util.function.*;
                public final class Program%d extends Fixture {
                static final Node[] nodes = new Node[16];
                static final Shape[] shapes = new Shape[16];
                """.formatted(seed));
        writeHierarchy();
        writeFactory();
        List<String> calls = new ArrayList<>();
        for (int index = random.nextInt(2, 4); index > 0; index--) {
            calls.add(writeStaticMethod("method" + index));
        }
        writeRun(calls);
        code.write("}");
        return code.text();
    }

    private void writeHierarchy() {
        code.write("""
                interface Marked {}
                interface Shape {
                int area(int a, long b);
                default double weight(double $x, float $y) {
                return #double;
                }
                }
                """);
        for (int index = 0; index < nodeClasses; index++) {
            writeNodeClass(index);
        }
        code.offerCall("#Node.step(#int, #Box)");
        code.offerCall("#Shape.area(#int, #long)");
        code.offerCall("#Shape.weight(#double, #float)");
    }

    private void writeNodeClass(int index) {
        boolean isRoot = index == 0;
        String parent = isRoot ? "Box implements Shape" : nodeClass(random.nextInt(index));
        code.write("""
                static class %1$s extends %2$s%3$s {
                %1$s(int value) { super(value); }
                """.formatted(nodeClass(index), parent, !isRoot && oneIn(3) ? " implements Marked" : ""));
        if (isRoot || !oneIn(3)) {
            code.beginMethod("int", oneIn(3) ? 1 : 0);
            code.write(synchronizedOrNot() + "int step(int $x, Box $b) {");
            code.writeRestOfMethod();
            code.write(!isRoot && oneIn(3) ? "return super.step(#int, this) + 1;\n}" : "return intField++ + #int;\n}");
        }
        if (isRoot || !oneIn(3)) {
            String result = oneIn(2) ? "$x * #small + fixed" : "#int";
            code.write("public int area(int $x, long $y) {\nreturn " + result + ";\n}");
        }
        if (oneIn(4)) {
            code.write("public double weight(double $x, float $y) {\nreturn doubleField + #double;\n}");
        }
        code.write("}");
    }

    /** Some classes are first made, and so loaded, late. The cast from Object keeps the verifier from loading them. */
    private void writeFactory() {
        code.write("static Node make(int key) {\nswitch ((key & 255) % " + nodeClasses + ") {");
        for (int index = 1; index < nodeClasses; index++) {
            String condition = oneIn(2) ? "if (round >= #lateRound) " : "";
            code.write("case %d: %sreturn (Node) (Object) new Node%1$d(key);".formatted(index, condition));
        }
        code.write("default: return new Node(key);\n}\n}");
    }

    /** Returns the template of a call. */
    private String writeStaticMethod(String name) {
        String result = Grammar.oneOf(Grammar.NUMBERS, random);
        List<String> types = someOf(PARAMETER_TYPES, oneIn(8) ? MANY : random.nextInt(1, 6));
        String parameters = IntStream.range(0, types.size())
                .mapToObj(index -> types.get(index) + " $" + (char) ('a' + index))
                .collect(Collectors.joining(", "));
        code.beginMethod(result, random.nextInt(2, 8));
        code.write("static %s%s %s(%s) {".formatted(synchronizedOrNot(), result, name, parameters));
        if (oneIn(8)) {
            List<String> kinds = oneIn(2) ? Grammar.INTEGERS : List.of("float", "double");
            someOf(kinds, MANY).forEach(type -> code.write("%1$s $v = #%1$sLeaf + #%1$sLeaf;".formatted(type)));
        }
        code.writeRestOfMethod();
        code.write("return #" + result + ";\n}");
        code.offerCall(callOf(name, types.stream().map(type -> "#" + type).toList()));
        return (result.equals("float") || result.equals("double") ? "mixReal(" : "mix(")
                + callOf(name, types.stream().map(ProgramWriter::input).toList()) + ");";
    }

    /** This method is entered once, so only on-stack replacement gets it compiled. */
    private void writeRun(List<String> calls) {
        code.beginMethod("void", random.nextInt(3));
        code.write("""
                void run() {
                for (int slot = 0; slot < 16; slot++) shapes[slot] = nodes[slot] = make(slot);
                int $i = anyInt();
                long $l = anyLong();
                double $d = anyDouble();
                """);
        if (oneIn(16)) {
            code.write("long $Captured = anyLong();\nshapes[#small] = (a, b) -> a + (int) (b ^ $Captured);");
        }
        code.write("""
                for (round = 0; round < ROUNDS; round++) {
                shapes[round & 7] = nodes[round & 15] = make(anyInt());
                """);
        for (String call : calls) {
            code.write("try { " + call + " } catch (RuntimeException thrown) { caught(thrown); }");
        }
        code.write("try {");
        code.writeRestOfMethod();
        code.write("} catch (RuntimeException thrown) {\ncaught(thrown);\n}\n}");
        code.writeRestOfMethod();
        code.write("}");
    }

    /** An argument that differs from round to round. */
    private static String input(String type) {
        return switch (type) {
            case "int" -> "anyInt()";
            case "long" -> "anyLong()";
            case "byte", "short", "char" -> "(" + type + ") anyInt()";
            case "float", "double" -> "(" + type + ") anyDouble()";
            case "boolean" -> "anyInt() < 0";
            default -> "#" + type + "Leaf";
        };
    }

    private static String callOf(String name, List<String> arguments) {
        return name + "(" + String.join(", ", arguments) + ")";
    }

    private List<String> someOf(List<String> choices, int count) {
        return IntStream.range(0, count).mapToObj(index -> Grammar.oneOf(choices, random)).toList();
    }

    private String synchronizedOrNot() {
        return oneIn(8) ? "synchronized " : "";
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }
}
