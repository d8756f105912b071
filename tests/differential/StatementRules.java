package differential;

/**
 * Statements other than loops. A "simple" statement holds no others. Every statement can complete normally, so none
 * that follows it is unreachable.
 */
final class StatementRules {
    private StatementRules() {}

    static void addTo(Grammar grammar) {
        addSimpleStatements(grammar);
        addBranches(grammar);
        addHandlersAndLocks(grammar);
    }

    private static void addSimpleStatements(Grammar grammar) {
        grammar.expressions("simple", """
                10x %P $v = #%P; ¦ boolean $v = #boolean; ¦ 2x Box $v = #Box; ¦ Node $v = #Node; ¦ 2x %P[] $v = #%P[];
                Object $v = #Object; ¦ String $v = #String;
                14x #=%P #assignment #%P; ¦ 3x #=%I ^= #%I; ¦ #=%P #assignment (%P) #%N; ¦ #=boolean = #boolean;
                2x #=Box = #Box; ¦ #=Node = #Node; ¦ 2x #=Object = #Object;
                3x mix(#%I); ¦ 2x mixReal(#double); ¦ mixReal(#float); ¦ mixObject(#Object); ¦ 6x mix((long) #call);
                2x System.arraycopy(#%P[], #int & 7, #%P[], #int & 7, #count);
                System.arraycopy(#Object[], #int & 7, #Object[], #int & 7, #count);
                Arrays.fill(#%P[], #int & 7, 8 + #count, #%P);
                3x if (#rarely) #exit; ¦ if (#boolean && #boolean) #exit;
                """);
        grammar.expressions("count", "0 ¦ 1 ¦ 3 ¦ 8 ¦ 4x (#int & 7) ¦ (#rarely ? #int : 5)");
        grammar.expressions("exit", "3x #leave ¦ throw new Signal(#int)");
        grammar.statements("simple", """
                // Values that trade places become parallel moves.
                2x %N $a = #%N;
                %N $b = #=%N;
                %N $c = $a + $b;
                if (#boolean) { %N swapped = $a; $a = $b; $b = $c; $c = swapped; }
                """);
    }

    private static void addBranches(Grammar grammar) {
        grammar.statements("compound", """
                3x if (#boolean) {
                #block
                }

                3x if (#boolean) {
                #block
                } else {
                #block
                }

                2x if (#rarely) {
                #block
                }

                if (#Object instanceof Node $N) {
                #block
                }

                switch (#int % 6) {
                case -1: #=%N += #%N;
                case 0: case 2: {
                #block
                } break;
                case 1: #=%N = #%N; break;
                case 4: if (#boolean) break;
                default: #=%I ^= #%I;
                case 5: mix(#int);
                }

                switch ((int) #int) {
                case Integer.MIN_VALUE: #=%N -= #%N; break;
                case -1: case 1: case 128: {
                #block
                }
                case 0: case 65535: #=%N += #%N; break;
                case Integer.MAX_VALUE: mix(#long);
                }

                #=int += switch ((int) #int | Integer.MAX_VALUE - 3) {
                case Integer.MAX_VALUE - 3 -> #int;
                case Integer.MAX_VALUE - 2 -> #small;
                case Integer.MAX_VALUE -> #int;
                default -> #int;
                };

                switch (#String) {
                case "a": case "fox": #=%N += #%N; break;
                case "": mix(#int);
                default: #=%I ^= #%I;
                }
                """);
    }

    private static void addHandlersAndLocks(Grammar grammar) {
        grammar.expressions("exception", """
                3x RuntimeException ¦ IndexOutOfBoundsException ¦ ArithmeticException ¦ NullPointerException
                ClassCastException | ArrayStoreException
                """);
        grammar.expressions("risk", """
                mix(#%I / (#%I & 3)); ¦ #=%P = #%P[][#int & 31]; ¦ #%P[][#int % 24] = #%P;
                mixObject((#class) #Object); ¦ Math.incrementExact(#%I);
                mix((#boolean ? (Box) null : #Box).intField); ¦ if (#boolean) throw new Signal(#int);
                ((Object[]) boxes.clone())[#index] = #Object; ¦ mix((long) #call);
                """);
        grammar.statements("compound", """
                3x try {
                #block
                #risk
                #block
                } catch (Signal $E) {
                #=int += $E.code;
                } catch (#exception $F) {
                caught($F);
                #block
                }

                2x try {
                #block
                } finally {
                #block
                }

                // The handler needs the value that the variable had at each throw.
                %N $v = #%N;
                try {
                $v += #%N;
                #risk
                $v = #%N;
                #risk
                $v++;
                } catch (RuntimeException $E) {
                mixReal($v);
                } finally {
                #=%N += $v;
                }

                2x synchronized (#Box) {
                #block
                }

                Box $B = #Box;
                synchronized ($B) {
                synchronized (#boolean ? $B : #Box) {
                #block
                }
                mix(Thread.holdsLock($B) ? 1 : 0);
                }
                """);
    }
}
