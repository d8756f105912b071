package differential;

/** Loops over arrays that are many vectors long: they store, or fold the elements into one value. */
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
            %N[] $C = new %N[$N];
            """;
    private static final String UP = "int $I = #start; $I < $N; $I++";
    private static final String DOWN = "int $I = $N - 1; $I >= #start; $I--";

    private VectorRules() {}

    static void addTo(Grammar grammar) {
        grammar.expressions("longLength",
                "32 ¦ 64 ¦ 70 ¦ (520 + (#int & 63)) ¦ 2x (60 + (#int & 31)) ¦ (#rarely ? #int & 7 : 129)");
        grammar.expressions("noise", "2x anyLong() ¦ anyInt() ¦ anyDouble()");
        grammar.expressions("arithmetic", "+ ¦ - ¦ *");
        grammar.expressions("lanewise", "2x #arithmetic ¦ & ¦ | ¦ ^");
        grammar.expressions("extreme", "Math.min ¦ Math.max");
        grammar.expressions("ofBits", "bitCount ¦ numberOfLeadingZeros ¦ numberOfTrailingZeros ¦ reverseBytes");
        grammar.expressions("ofNumber", "abs ¦ floor ¦ ceil ¦ rint ¦ round ¦ signum ¦ sqrt");
        grammar.expressions("narrow", "byte ¦ short ¦ char");
        addLoop(grammar, DOWN, "%P", "$C[$I] = (%N) ($A[$I] #arithmetic $B[$I] #arithmetic $I);");
        addLoop(grammar, UP, "%P", "$C[$I] = (%N) $A[$I];\n$A[$I] = (%P) #extreme($C[$I], $B[$I]);");
        addLoop(grammar, UP, "%P", "$C[$I] = (%N) Math.#ofNumber($A[$I] #arithmetic $K);");
        addLoop(grammar, DOWN, "%P", "$C[$I] = $A[$I] #comparison $B[$I] ? (%N) $A[$I] : (%N) $K;");
        addLoop(grammar, UP, "%P", "$A[$I] = (%P) ((#narrow) $A[$I] #shift #distance #lanewise (#narrow) $B[$I]);");
        addLoop(grammar, UP, "%P", "$A[$I] = (%P) (((int) $A[$I] & 255) #shift (int) $B[$I]);");
        addLoop(grammar, DOWN, "%P", "$B[$I + ($N & 1)] = (%P) ($B[$I + ($N >> 1 & 1)] #arithmetic $A[$I]);");
        addLoop(grammar, UP, "%P", "$total += $A[$I] #comparison $K ? 1 : 0;");
        addLoop(grammar, UP, "%P", "$real = #extreme($real, (%N) $A[$I]);");
        addLoop(grammar, DOWN, "%P", "$real += Math.sqrt($A[$I]);\n$total ^= (%I) $B[$I];");
        addLoop(grammar, UP, "int", "$A[$I] = Integer.#ofBits($B[$I]) + Integer.rotateLeft($A[$I], #distance);");
        addLoop(grammar, UP, "long", "$A[$I] = Long.#ofBits($B[$I]) + Long.rotateRight($A[$I], #distance);");
        addLoop(grammar, DOWN, "%P", "$A[$I] = (%P) ($A[$I] #arithmetic $B[$I] #arithmetic $K);");
        addLoop(grammar, UP, "%P", "$B[$I + 1] = (%P) (-$A[$I] #arithmetic Math.abs($K));");
        addLoop(grammar, UP, "%P", "$A[$I] = (%P) #extreme(Math.abs($B[$I]), $K);");
        addLoop(grammar, DOWN, "%I", "$A[$I] = ($B[$I] #shift #distance) #lanewise $K;");
        addLoop(grammar, UP, "%P", "$total += $A[$I] #arithmetic $B[$I];");
        addLoop(grammar, UP, "%I", "$total = $total #lanewise ($A[$I] #lanewise $K);");
        addLoop(grammar, DOWN, "%I", "$total = #extreme($total, $A[$I] #lanewise $B[$I]);");
        addLoop(grammar, UP, "int", "$total += $A[$I] = $A[$I] #lanewise $B[$I];");
        addLoop(grammar, UP, "%I", "$A[$I] = (%I) ($total += $B[$I]);");
    }

    private static void addLoop(Grammar grammar, String header, String element, String body) {
        grammar.statements("loop", (TWO_ARRAYS + """
                %I $total = #%I;
                %N $real = #%N;
                for (%H) {
                %B
                }
                mix(Arrays.hashCode($A) + Arrays.hashCode($B) + Arrays.hashCode($C));
                """).replace("%E", element).replace("%H", header).replace("%B", body));
    }
}
