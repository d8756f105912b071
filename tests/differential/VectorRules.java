package differential;

/** Loops with no branch over arrays that are many vectors long: they store, or fold the elements into one value. */
final class VectorRules {
    private static final String TWO_ARRAYS = """
            int $N = #longLength;
            %E[] $A = new %E[$N];
            %E[] $B = #boolean && #boolean ? $A : new %E[$N + 2];
            for (int $F = 0; $F < $N; $F++) {
            $A[$F] = (%E) #noise;
            $B[$F] = (%E) #noise;
            }
            %E $K = #%E;
            """;

    private VectorRules() {}

    static void addTo(Grammar grammar) {
        grammar.expressions("longLength", "32 ¦ 64 ¦ 70 ¦ 2x (60 + (#int & 31)) ¦ (#rarely ? #int & 7 : 129)");
        grammar.expressions("noise", "2x anyLong() ¦ anyInt() ¦ anyDouble()");
        grammar.expressions("arithmetic", "+ ¦ - ¦ *");
        grammar.expressions("lanewise", "2x #arithmetic ¦ & ¦ | ¦ ^");
        grammar.expressions("extreme", "Math.min ¦ Math.max");
        addLoop(grammar, "%P", "$A[$I] = (%P) ($A[$I] #arithmetic $B[$I] #arithmetic $K);");
        addLoop(grammar, "%P", "$B[$I + 1] = (%P) (-$A[$I] #arithmetic Math.abs($K));");
        addLoop(grammar, "%P", "$A[$I] = (%P) #extreme(Math.abs($B[$I]), $K);");
        addLoop(grammar, "%I", "$A[$I] = ($B[$I] #shift #distance) #lanewise $K;");
        addLoop(grammar, "%P", "$total += $A[$I] #arithmetic $B[$I];");
        addLoop(grammar, "%I", "$total = $total #lanewise ($A[$I] #lanewise $K);");
        addLoop(grammar, "%I", "$total = #extreme($total, $A[$I] #lanewise $B[$I]);");
        addLoop(grammar, "int", "$total += $A[$I] = $A[$I] #lanewise $B[$I];");
        addLoop(grammar, "%I", "$A[$I] = (%I) ($total += $B[$I]);");
    }

    private static void addLoop(Grammar grammar, String element, String body) {
        grammar.statements("loop", (TWO_ARRAYS + """
                %I $total = #%I;
                for (int $I = #start; $I < $N; $I++) {
                %B
                }
                mix(Arrays.hashCode($A) + Arrays.hashCode($B));
                """).replace("%E", element).replace("%B", body));
    }
}
