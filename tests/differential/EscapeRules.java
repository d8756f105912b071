package differential;

/** Objects that escape analysis can remove, and the places where the VM must make them after all. */
final class EscapeRules {
    private EscapeRules() {}

    static void addTo(Grammar grammar) {
        addShortLivedObjects(grammar);
        addEscapesThroughHandlers(grammar);
        addEscapesUnderLocks(grammar);
    }

    private static void addShortLivedObjects(Grammar grammar) {
        grammar.statements("compound", """
                2x Box $B = new Box(#int);
                $B.%PField = #%P;
                #block
                if (#rarely) escaped = $B;
                mixReal($B.%PField);
                mix($B.intField);

                Box $Inner = new Box(#int);
                Box $Outer = new Box(#int, #long, #double, $Inner);
                $Inner.next = $Outer;
                synchronized ($Outer) {
                $Inner.%PField += #%P;
                if (#rarely) mixObject($Outer.next.next);
                #block
                }
                mixReal($Outer.next.%PField);

                Box $b = #boolean ? new Box(#int) : new Box(#int, #long, #double, shared);
                if (#boolean) $b.%PField = #%P;
                if (#rarely) shared = $b;
                mixReal($b.%PField + $b.addLocked(#int));

                var $Pair = new %P[] {#%P, #%P, #%P};
                $Pair[1] += #%P;
                #block
                if (#rarely) mix(Arrays.hashCode($Pair));
                mixReal($Pair[#rarely ? #int & 3 : 1] - $Pair[2]);
                """);
    }

    private static void addEscapesThroughHandlers(Grammar grammar) {
        grammar.statements("compound", """
                2x Box $B = new Box(#int);
                try {
                $B.%PField = #%P;
                #risk
                $B.intField++;
                #risk
                } catch (RuntimeException $E) {
                escaped = $B;
                caught($E);
                }
                mixReal($B.%PField + $B.intField);

                // One handler sees the object made, and not yet made.
                2x Box $b = new Box(#int);
                try {
                #risk
                if (#boolean) escaped = $b;
                #risk
                $b = new Box(#int, #long, #double, $b);
                if (#boolean) throw new Signal(#int);
                } catch (RuntimeException $E) {
                mixObject($b);
                mix($b == escaped ? 1 : 0);
                }

                int[] $Count = {#int};
                try {
                try {
                if (#boolean) throw new Signal($Count[0]++);
                #block
                } finally {
                if (#boolean) escaped = $Count;
                $Count[0] += #int;
                }
                } catch (Signal $E) {
                if (#rarely) escaped = $E;
                mix($Count[0] + $E.code);
                }

                Integer $n = #int & 255;
                Integer $First = $n;
                try {
                if (#boolean) $n = #int & 255;
                #risk
                } catch (RuntimeException $E) {
                escaped = $n;
                }
                mix($n == $First ? 1 : $n == escaped ? 2 : 3);
                """);
    }

    private static void addEscapesUnderLocks(Grammar grammar) {
        grammar.statements("compound", """
                Box $B = new Box(#int);
                Box $Lock = #boolean ? shared : new Box(#int);
                try {
                synchronized ($Lock) {
                if (#boolean) escaped = $B;
                synchronized ($B) {
                #risk
                if (#rarely) mixObject($B);
                }
                }
                } catch (RuntimeException $E) {
                mixObject($B);
                }
                mixObject($Lock);

                // A lock that is left out lies under one that is taken.
                Box $B = new Box(#int);
                synchronized ($B) {
                synchronized (shared) {
                $B.addLocked(#int);
                if (#rarely) mixObject($B);
                #block
                }
                if (#rarely) $B.notify();
                }
                mix($B.intField);
                """);
    }
}
