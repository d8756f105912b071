package differential;

import java.util.ArrayList;
import java.util.List;

/** The local variables that are visible at the line being written. */
final class Scope {
    record Variable(String type, String name, boolean isAssignable) {}

    private final List<Variable> variables = new ArrayList<>();
    private final List<Integer> blockStarts = new ArrayList<>();

    void open() {
        blockStarts.add(variables.size());
    }

    void close() {
        variables.subList(blockStarts.remove(blockStarts.size() - 1), variables.size()).clear();
    }

    void declare(Variable variable) {
        variables.add(variable);
    }

    List<Variable> innermost() {
        return List.copyOf(variables.subList(blockStarts.get(blockStarts.size() - 1), variables.size()));
    }

    List<Variable> ofType(String type, boolean mustBeAssignable) {
        return variables.stream()
                .filter(variable -> variable.type.equals(type) && (variable.isAssignable || !mustBeAssignable))
                .toList();
    }
}
