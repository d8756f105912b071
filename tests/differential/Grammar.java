package differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Named rules, each a choice among templates of Java source. In a template:
 *
 * <pre>
 *   3x ...      at its start, makes it three times as likely
 *   #name       is a hole for that rule; if the name is a type, for any expression of the type
 *   #=int       is a hole for something of that type that can be assigned to
 *   %T          is the type that the rule is defined for
 *   %I %N %P    are one random type each, throughout: int or long; any arithmetic type; those or a narrow type
 *   $x, $X      are fresh variables; other code may read both, but assigns only to the lower-case kind
 *   #block      on a line of its own is some statements; #body the same, in a loop
 * </pre>
 */
final class Grammar {
    static final List<String> INTEGERS = List.of("int", "long");
    static final List<String> ARITHMETIC = List.of("int", "int", "long", "float", "double");
    static final List<String> NUMBERS = List.of("int", "int", "long", "float", "double", "byte", "short", "char");

    private static final Pattern WEIGHT = Pattern.compile("(\\d+)x ");
    private static final Pattern COMMENT = Pattern.compile("(?m)^//.*\n");

    private final Map<String, List<String>> rules = new HashMap<>();

    Grammar() {
        NumberRules.addTo(this);
        ObjectRules.addTo(this);
        StatementRules.addTo(this);
        LoopRules.addTo(this);
        VectorRules.addTo(this);
        EscapeRules.addTo(this);
        LinkedRules.addTo(this);
    }

    /** Adds templates that are separated by line ends or by " ¦ " to each of the named rules. */
    void expressions(String names, String templates) {
        add(names, templates, "\n| ¦ ");
    }

    /** Adds templates that are separated by empty lines. */
    void statements(String names, String templates) {
        add(names, templates, "\n\n");
    }

    boolean has(String name) {
        return rules.containsKey(name);
    }

    /** One of the rule's templates, with its types chosen. */
    String choose(String name, Random random) {
        if (!has(name)) {
            throw new IllegalArgumentException("the grammar has no rule " + name);
        }
        return oneOf(rules.get(name), random)
                .replace("%I", oneOf(INTEGERS, random))
                .replace("%N", oneOf(ARITHMETIC, random))
                .replace("%P", oneOf(NUMBERS, random));
    }

    static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void add(String names, String templates, String separator) {
        for (String template : COMMENT.matcher(templates).replaceAll("").strip().split(separator)) {
            Matcher weight = WEIGHT.matcher(template);
            boolean isWeighted = weight.lookingAt();
            int copies = isWeighted ? Integer.parseInt(weight.group(1)) : 1;
            String text = isWeighted ? template.substring(weight.end()) : template;
            for (String name : names.split(" ")) {
                String type = name.replaceAll("Leaf$|Place$", "");
                rules.computeIfAbsent(name, absent -> new ArrayList<>())
                        .addAll(Collections.nCopies(copies, text.replace("%T", type)));
            }
        }
    }
}
