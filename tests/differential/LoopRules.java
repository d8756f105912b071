package differential;

/** Loops. Each ends within a few dozen iterations, whatever its holes are filled with. */
final class LoopRules {
    private LoopRules() {}

    static void addTo(Grammar grammar) {
        grammar.expressions("stride", "4x 1 ¦ 2 ¦ 3 ¦ 4 ¦ 7");
        grammar.expressions("start", "4x 0 ¦ 1 ¦ 2 ¦ (#int & 3) ¦ (#rarely ? -1 : 0)");
        grammar.expressions("limit", "2x #small ¦ 16 ¦ 3x (#int & 15) ¦ #int % 17 ¦ (#rarely ? 40 : 13)");
        grammar.expressions("offset", "3x 0 ¦ 1 ¦ (#rarely ? #int : 0) ¦ (#rarely ? -2 : 1)");
        addCountedLoops(grammar);
        addArrayLoops(grammar);
        addOtherLoops(grammar);
    }

    private static void addCountedLoops(Grammar grammar) {
        grammar.statements("loop", """
                3x for (int $I = #start; $I < #limit; $I += #stride) {
                #body
                }

                2x for (%I $I = #limit; $I >= #start; $I -= #stride) {
                #body
                }

                int $N = #limit;
                for (int $I = #start; $I <= $N; $I++) {
                for (int $J = $I; $J > 0; $J -= 5) {
                #body
                }
                }

                // Counters that reach, or wrap around, the end of their range.
                int $N = Integer.MAX_VALUE - (#int & 3);
                int $Fuel = 0;
                for (int $I = Integer.MAX_VALUE - #limit; $I <= $N; $I += #stride) {
                if (++$Fuel > 20) break;
                #body
                }

                for (int $I = Integer.MIN_VALUE + #limit; $I < 0; $I -= #stride) {
                #body
                }

                for (int $I = Integer.MAX_VALUE - (#int & 15); $I < Integer.MAX_VALUE; $I++) {
                #=%I += $I;
                }

                for (byte $I = (byte) (120 - (#int & 7)); $I > 0; $I += #stride) {
                #body
                }

                %I $N = #%I;
                int $Fuel = 0;
                for (%I $I = #%I; $I #comparison $N; $I += #edgeInt) {
                if (++$Fuel > 12) break;
                #body
                }
                """);
    }

    /** The shapes that range-check elimination and unrolling look for, and near misses. */
    private static void addArrayLoops(Grammar grammar) {
        grammar.statements("loop", """
                2x %P[] $A = #%P[];
                for (int $I = #start; $I < $A.length; $I += #stride) {
                $A[$I] #assignment #%P;
                #body
                }

                3x %P[] $A = #%P[];
                %P[] $B = #%P[];
                int $N = #limit;
                int $K = #offset;
                for (int $I = #start; $I < $N; $I += #stride) {
                $A[$I + $K] += $B[$I] * #small;
                }

                2x %P[] $A = #%P[];
                %N $sum = #%N;
                for (int $I = $A.length - 1 + (#rarely ? 1 : 0); $I > #start; $I -= #stride) {
                $sum += $A[$I] - $A[$I - 1];
                }

                %P[] $A = #%P[];
                int $I = #start;
                try {
                for (; $I <= $A.length; $I += #stride) {
                $A[$A.length - 1 - $I] = (%P) ($A[$I] + $I);
                }
                } catch (ArrayIndexOutOfBoundsException $E) {
                mix($I);
                }

                %P[] $A = #%P[];
                int $N = #limit;
                for (int $I = 0; $I < $N; $I++) {
                if ($I < 8) $A[2 * $I + #offset] = #%P;
                if ($I > 2) #=%P += $A[$I - 3];
                }

                for (%P $E : #%P[]) {
                #body
                }

                // The load is invariant only if the store goes elsewhere.
                Box $A = #Box;
                Box $B = #Box;
                int $N = #limit;
                for (int $I = 0; $I < $N; $I++) {
                $A.%PField += $B.%PField + $I;
                #=%I += #%I / #%IDivisor;
                }
                """);
    }

    private static void addOtherLoops(Grammar grammar) {
        grammar.statements("loop", """
                int $N = #int & 7;
                do {
                #body
                } while ($N-- > 0);

                int $N = 0;
                while ($N++ < 12 && #boolean) {
                #body
                }

                $Outer: for (int $I = 0; $I < 4; $I++) {
                for (int $J = #start; $J < 4; $J++) {
                if (#boolean) continue $Outer;
                #body
                if (#rarely) break $Outer;
                }
                }

                2x for (int $I = 0; $I < #limit; $I++) {
                try {
                #body
                #risk
                } catch (RuntimeException $E) {
                caught($E);
                if (#boolean) continue;
                } finally {
                #=%N += $I;
                }
                }

                2x for (int $I = 0; $I < 16; $I += #stride) {
                #=%I += nodes[$I].step(#int, #Box) + shapes[$I].area($I, #long);
                if (#rarely) shapes[$I] = nodes[15 - $I] = make(#int);
                }

                Box $b = new Box(#int);
                %N $x = #%N;
                %N $y = #%N;
                for (int $I = 0; $I < #limit; $I++) {
                %N $Old = $x;
                $x = $y;
                $y = $Old + $b.intField;
                $b = #boolean ? new Box($b.intField + $I) : $b;
                }
                """);
    }
}
