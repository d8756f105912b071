package differential;

import differential.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands the grammar's templates into indented source, keeping track of variables and of the time the code takes. */
final class CodeWriter {
    /** A method that later code may call. Methods call only earlier ones, so every program ends. */
    private record Callee(String template, int cost) {}

    static final String INDENT = "    ";

    private static final Grammar GRAMMAR = new Grammar();
    private static final Pattern HOLE = Pattern.compile("#(=?)(\\w+(?:\\[](?:Leaf)?)?)");
    private static final Pattern FRESH_NAME = Pattern.compile("\\$(\\w+)");
    private static final Pattern DECLARATION = Pattern.compile("(\\w+(?:\\[])?) ([a-zA-Z]+_\\d+)(?= =| :|[,)])");

    private static final int EXPRESSION_DEPTH = 2;
    private static final int MAX_NESTING = 3;
    private static final int NESTING_PERCENT = 50;
    private static final int LOOP_PERCENT = 25;
    private static final int TYPICAL_ITERATIONS = 8;
    /** Roughly the statements that one line may execute, through loops and calls, in one call of its method. */
    private static final int MAX_LINE_COST = 200;

    private final Random random;
    private final int nodeClasses;
    private final StringBuilder text = new StringBuilder();
    private final Scope scope = new Scope();
    private final List<Callee> callees = new ArrayList<>();
    private int indentation;
    private int templates;

    private String resultType = "void";
    private int statementsLeft;
    private int nesting;
    private int iterations = 1;
    private int cost;

    CodeWriter(Random random, int nodeClasses) {
        this.random = random;
        this.nodeClasses = nodeClasses;
    }

    String text() {
        return text.toString();
    }

    /** Starts the accounts of a method whose blocks will hold about so many statements in all. */
    void beginMethod(String result, int statements) {
        resultType = result;
        statementsLeft = statements;
        cost = 1;
    }

    /** Lets later code call the method just written. */
    void offerCall(String template) {
        callees.add(new Callee(template, cost));
    }

    void write(String template) {
        String named = FRESH_NAME.matcher(template).replaceAll("$1_" + templates++);
        for (String line : named.strip().split("\n")) {
            switch (line) {
                case "#block" -> writeBlock(1 + random.nextInt(2));
                case "#body" -> writeLoopBody();
                default -> writeLine(line);
            }
        }
    }

    /** Writes statements until the method has its share. */
    void writeRestOfMethod() {
        while (statementsLeft > 0) {
            writeStatement();
        }
        observeVariables();
    }

    private void writeLine(String line) {
        if (line.startsWith("}")) {
            scope.close();
            indentation--;
        }
        text.append(INDENT.repeat(indentation)).append(fillHoles(line, EXPRESSION_DEPTH)).append('\n');
        if (line.endsWith("{")) {
            scope.open();
            indentation++;
        }
        for (Matcher declared = DECLARATION.matcher(line); declared.find();) {
            String name = declared.group(2);
            scope.declare(new Variable(declared.group(1), name, Character.isLowerCase(name.charAt(0))));
        }
        cost += iterations;
    }

    private void writeLoopBody() {
        iterations *= TYPICAL_ITERATIONS;
        writeBlock(1 + random.nextInt(3));
        iterations /= TYPICAL_ITERATIONS;
    }

    private void writeBlock(int statements) {
        nesting++;
        scope.open();
        for (int count = 0; count < statements; count++) {
            writeStatement();
        }
        observeVariables();
        scope.close();
        nesting--;
    }

    private void writeStatement() {
        boolean mayNest = statementsLeft-- > 0 && nesting < MAX_NESTING;
        boolean mayLoop = mayNest && iterations * TYPICAL_ITERATIONS <= MAX_LINE_COST;
        int roll = random.nextInt(100);
        String kind = mayNest && roll < NESTING_PERCENT ? "compound" : "simple";
        String template = GRAMMAR.choose(mayLoop && roll < LOOP_PERCENT ? "loop" : kind, random);
        // The hierarchy is written first, and must not call into itself.
        boolean wouldRecurse = callees.isEmpty() && template.contains(".step(");
        write(wouldRecurse ? GRAMMAR.choose("simple", random) : template);
    }

    /** Makes the block's variables part of the result, which also keeps them alive to its end. */
    private void observeVariables() {
        for (Variable variable : scope.innermost()) {
            switch (variable.type()) {
                case "byte", "short", "char", "int", "long" -> writeLine("mix(" + variable.name() + ");");
                case "float", "double" -> writeLine("mixReal(" + variable.name() + ");");
                case "boolean" -> writeLine("mix(" + variable.name() + " ? 1 : 0);");
                case "String", "Object" -> writeLine("mixObject(" + variable.name() + ");");
                default -> { } // Looking at the others would make them escape.
            }
        }
    }

    private String fillHoles(String template, int depth) {
        return HOLE.matcher(template).replaceAll(hole -> {
            String name = hole.group(2);
            return Matcher.quoteReplacement(hole.group(1).isEmpty() ? fill(name, depth) : place(name, depth));
        });
    }

    private String fill(String name, int depth) {
        return switch (name) {
            case "edgeInt" -> "(" + Fixture.EDGE_INTS[random.nextInt(Fixture.EDGE_INTS.length)] + ")";
            case "edgeLong" -> "(" + Fixture.EDGE_LONGS[random.nextInt(Fixture.EDGE_LONGS.length)] + "L)";
            case "edgeReal" -> literal(Fixture.EDGE_REALS[random.nextInt(Fixture.EDGE_REALS.length)]);
            case "lateRound" -> String.valueOf(random.nextInt(Fixture.ROUNDS / 2, Fixture.ROUNDS));
            case "nodeClass" -> ProgramWriter.nodeClass(random.nextInt(nodeClasses));
            case "leave" -> leave(depth);
            case "call" -> call(depth);
            default -> GRAMMAR.has(name + "Leaf") ? expression(name, depth) : expand(name, depth);
        };
    }

    private String expand(String rule, int depth) {
        return fillHoles(GRAMMAR.choose(rule, random), depth);
    }

    private String expression(String type, int depth) {
        if (depth > 0 && random.nextInt(4) != 0) {
            boolean isCall = Grammar.NUMBERS.contains(type) && random.nextInt(16) == 0;
            return isCall ? "((" + type + ") " + call(depth) + ")" : expand(type, depth - 1);
        }
        List<Variable> variables = scope.ofType(type, false);
        if (!variables.isEmpty() && random.nextInt(4) != 0) {
            return Grammar.oneOf(variables, random).name();
        }
        return expand(type + "Leaf", 0);
    }

    private String place(String type, int depth) {
        List<Variable> variables = scope.ofType(type, true);
        if (!variables.isEmpty() && random.nextInt(3) != 0) {
            return Grammar.oneOf(variables, random).name();
        }
        return expand(type + "Place", depth - 1);
    }

    /** A call of a method with a numeric result, if there is time for one. */
    private String call(int depth) {
        List<Callee> affordable = callees.stream().filter(callee -> callee.cost * iterations <= MAX_LINE_COST).toList();
        if (affordable.isEmpty()) {
            return expression("int", 0);
        }
        Callee callee = Grammar.oneOf(affordable, random);
        cost += callee.cost * iterations;
        return fillHoles(callee.template, depth - 1);
    }

    private String leave(int depth) {
        if (iterations > 1 && random.nextInt(4) != 0) {
            return random.nextBoolean() ? "break" : "continue";
        }
        return resultType.equals("void") ? "throw new Signal(0)" : "return " + expression(resultType, depth);
    }

    private static String literal(double value) {
        if (Double.isNaN(value)) {
            return "Double.NaN";
        }
        return "(" + (Double.isInfinite(value) ? Math.signum(value) + " / 0" : value) + ")";
    }
}
