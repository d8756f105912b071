package differential;

/** What the VM links or knows ahead of time: lambdas, records, concatenation, and constants of any class. */
final class LinkedRules {
    private LinkedRules() {}

    static void addTo(Grammar grammar) {
        addLambdas(grammar);
        addRecords(grammar);
        addConstants(grammar);
        grammar.expressions("String", """
                clip(#String + #%P + "\\1" + #boolean) ¦ clip("<" + #%N + #char + (#boolean ? null : #String))
                """);
    }

    /** A lambda's body has no holes for values, which might name a variable that changes. */
    private static void addLambdas(Grammar grammar) {
        grammar.statements("compound", """
                %P $Captured = #%P;
                Box $B = new Box(#int);
                LongUnaryOperator $F = x -> (long) (x #arithmetic $Captured) + $B.intField++;
                mix($F.applyAsLong(#long));
                #block
                if (#rarely) hidden = $F;
                mix($F.applyAsLong(#long) + $B.intField);

                Box $B = #Box;
                IntUnaryOperator $F = #boolean ? $B::addLocked : x -> #small / x;
                Function<Integer, Box> $Make = Box::new;
                ToLongFunction<Integer> $Widen = Integer::intValue;
                mix($Widen.applyAsLong($Make.apply($F.applyAsInt(#int)).fixed));
                """);
    }

    private static void addRecords(Grammar grammar) {
        grammar.expressions("EntryLeaf", "((Entry) SOME_ENTRY) ¦ new Entry(#small, #smallL, #edgeReal, null)");
        grammar.expressions("Entry", """
                3x new Entry(#int, #long, #double, #String) ¦ new Entry(1, -2, 0.5, #String)
                new Entry(#small, #long, #edgeReal, #EntryLeaf) ¦ (#boolean ? #Entry : #Entry)
                """);
        grammar.expressions("simple", "Entry $v = #Entry;");
        grammar.expressions("int", "#Entry.key() ¦ #Entry.hashCode()");
        grammar.expressions("boolean", "#Entry.equals(#Entry) ¦ #Entry.equals(#Object)");
        grammar.expressions("String", "clip(#Entry.toString())");
        grammar.expressions("Object", "((Object) #Entry)");
    }

    /** Most of these casts always fail, and a compiler still builds the code behind them. */
    private static void addConstants(Grammar grammar) {
        grammar.expressions("constant", """
                SOME_BOX ¦ SOME_INTS ¦ SOME_TEXTS ¦ SOME_TEXT ¦ SOME_NUMBER ¦ SOME_CLASS ¦ SOME_ENTRY ¦ SOME_OBJECT
                ((Object) new Box(#small)) ¦ ((Object) new %P[2]) ¦ ((Object) (#small + round))
                """);
        grammar.expressions("risk", "5x #useOfConstant");
        grammar.expressions("useOfConstant", """
                mixReal(((Box) #constant).%PField); ¦ mix(((Box) #constant).addLocked(1)); ¦ mix((int) #constant);
                mixReal(((%P[]) #constant)[1]); ¦ mix(((%P[]) #constant).clone().length);
                ((Object[]) #constant)[1] = TEXTS[1]; ¦ mixObject(((Entry) #constant).value());
                mix(((String) #constant).charAt(1)); ¦ mix(((Number) #constant).longValue());
                mix(((Class<?>) #constant).isInstance(#constant) ? 1 : 0); ¦ mix(((Class<?>) #constant).getModifiers());
                mix(((CharSequence) #constant).length()); ¦ mix(((IntSupplier) #constant).getAsInt());
                System.arraycopy(#constant, 0, #constant, 0, 0);
                """);
    }
}
