package differential;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shrinks a failing program by dropping lines, blocks and the braces around blocks, for as long as it still fails. */
final class Reducer {
    private final Workbench bench;
    private final Mode mode;
    private final long seed;
    private List<String> lines;

    Reducer(Workbench bench, Mode mode, long seed) {
        this.bench = bench;
        this.mode = mode;
        this.seed = seed;
    }

    String reduce(String source) throws IOException, InterruptedException {
        lines = source.lines().toList();
        int before;
        do {
            before = lines.size();
            // Backwards, so that a variable's uses go before its declaration.
            for (int line = lines.size() - 1; line >= 0; line--) {
                shrinkAt(line);
            }
        } while (lines.size() < before);
        return textOf(lines);
    }

    private void shrinkAt(int first) throws IOException, InterruptedException {
        String line = lines.get(first).strip();
        // A loop without its fuel might not end.
        if (line.startsWith("}") || line.contains("++Fuel")) {
            return;
        }
        int last = line.endsWith("{") ? endOfBlock(first) : first;
        if (!tryReplacing(first, last, List.of()) && last > first) {
            List<String> inside = lines.subList(first + 1, last).stream()
                    .takeWhile(inner -> indentation(inner) > indentation(lines.get(first)))
                    .map(inner -> inner.substring(CodeWriter.INDENT.length()))
                    .toList();
            tryReplacing(first, last, inside);
        }
    }

    private int endOfBlock(int first) {
        int last = first + 1;
        while (indentation(lines.get(last)) > indentation(lines.get(first)) || lines.get(last).endsWith("{")) {
            last++;
        }
        return last;
    }

    private boolean tryReplacing(int first, int last, List<String> replacement)
            throws IOException, InterruptedException {
        List<String> candidate = new ArrayList<>(lines.subList(0, first));
        candidate.addAll(replacement);
        candidate.addAll(lines.subList(last + 1, lines.size()));
        boolean stillFails = fails(textOf(candidate));
        if (stillFails) {
            lines = candidate;
        }
        return stillFails;
    }

    private boolean fails(String source) throws IOException, InterruptedException {
        if (!bench.compile(Map.of(seed, source), OutputStream.nullOutputStream())) {
            return false;
        }
        Workbench.Run expected = bench.run(Mode.STOCK, List.of(seed));
        return expected.accident().isEmpty()
                && !bench.run(mode, List.of(seed)).checksums().equals(expected.checksums());
    }

    private static int indentation(String line) {
        return line.length() - line.stripLeading().length();
    }

    private static String textOf(List<String> lines) {
        return String.join("\n", lines) + "\n";
    }
}
