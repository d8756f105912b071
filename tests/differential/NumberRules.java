package differential;

/**
 * Expressions of primitive type. The rule TLeaf ends the recursion for a type T, and TPlace lists what can be assigned
 * to. Every template is a primary expression, so precedence never matters.
 */
final class NumberRules {
    private NumberRules() {}

    static void addTo(Grammar grammar) {
        addLeaves(grammar);
        addStorage(grammar);
        addOperators(grammar);
        addLibraryCalls(grammar);
        addConditions(grammar);
    }

    private static void addLeaves(Grammar grammar) {
        grammar.expressions("intLeaf", "3x #edgeInt ¦ 2x #small ¦ intStatic ¦ round ¦ anyInt()");
        grammar.expressions("longLeaf", "3x #edgeLong ¦ #smallL ¦ longStatic ¦ anyLong()");
        grammar.expressions("floatLeaf", "2x ((float) #edgeReal) ¦ #small.25f ¦ floatStatic ¦ ((float) anyDouble())");
        grammar.expressions("doubleLeaf", "2x #edgeReal ¦ #small.75 ¦ doubleStatic ¦ anyDouble()");
        grammar.expressions("byteLeaf shortLeaf charLeaf", "2x ((%T) #int) ¦ %TStatic");
        grammar.expressions("booleanLeaf", "4x (#int #comparison #int) ¦ booleanStatic ¦ #rarely");
        grammar.expressions("small", "0 ¦ 1 ¦ 1 ¦ 2 ¦ 3 ¦ 4 ¦ 5 ¦ 7 ¦ 8 ¦ 9 ¦ 12 ¦ 15");
        grammar.expressions("smallL", "0L ¦ 1L ¦ 2L ¦ 3L ¦ 5L ¦ 8L ¦ 9L");
        grammar.expressions("intDivisor", """
                1 ¦ -1 ¦ 2 ¦ -2 ¦ 3 ¦ -3 ¦ 5 ¦ 6 ¦ 7 ¦ -7 ¦ 8 ¦ -8 ¦ 10 ¦ 19 ¦ 641 ¦ 1000 ¦ 4096 ¦ 65537 ¦ 1000000007
                (1 << 30) ¦ Integer.MAX_VALUE ¦ Integer.MIN_VALUE ¦ -Integer.MAX_VALUE ¦ 8x (#int | 1) ¦ #int
                """);
        grammar.expressions("longDivisor", """
                8x #intDivisor ¦ (1L << 31) ¦ (1L << 32) ¦ -(1L << 40) ¦ 10000000000L ¦ ((1L << 62) + 1)
                Long.MAX_VALUE ¦ Long.MIN_VALUE ¦ 4x (#long | 1)
                """);
        grammar.expressions("distance", "0 ¦ 1 ¦ 2 ¦ 3 ¦ 8 ¦ 16 ¦ 24 ¦ 31 ¦ 32 ¦ 33 ¦ 63 ¦ 64 ¦ -1 ¦ 7x #int");
    }

    private static void addStorage(Grammar grammar) {
        String places = "%TStatic ¦ 2x #Box.%TField ¦ 3x #%T[][#index]";
        grammar.expressions("boolean byte short char int long float double", places);
        grammar.expressions(
                "booleanPlace bytePlace shortPlace charPlace intPlace longPlace floatPlace doublePlace", places);
        grammar.expressions("int long float double intPlace longPlace floatPlace doublePlace", "#Box.%TVolatile");
        grammar.expressions("int intPlace", "volatileStatic ¦ grid[#int & 3][#index]");
        grammar.expressions("int", "#Box.fixed ¦ #%P[].length ¦ #Box.addLocked(#int)");
        grammar.expressions("index", "12x (#int & 15) ¦ 8x #small ¦ 2x (#int >>> 28) ¦ (#rarely ? #int : #small)");
    }

    private static void addOperators(Grammar grammar) {
        grammar.expressions("int long float double", """
                8x (#%T + #%T) ¦ 6x (#%T - #%T) ¦ 5x (#%T * #%T) ¦ 2x (-#%T) ¦ 4x (#boolean ? #%T : #%T)
                8x ((%T) #%P) ¦ (#=%T += #%T) ¦ (#=%T++) ¦ (--#=%T) ¦ (#=%T = #%T)
                """);
        grammar.expressions("int long", """
                3x (#%T & #%T) ¦ 2x (#%T | #%T) ¦ 4x (#%T ^ #%T) ¦ (~#%T) ¦ 2x (#%T * #%TDivisor)
                4x (#%T / #%TDivisor) ¦ 4x (#%T % #%TDivisor) ¦ 9x (#%T #shift #distance) ¦ (#%T #shift #long)
                ((#%T #shift #distance) #shift #distance) ¦ (#%T + (#%T << 2) + #edgeInt) ¦ (#boolean ? 1 : (%T) 0)
                """);
        grammar.expressions("long", "2x (#int & 0xffffffffL) ¦ ((long) #int * #int)");
        grammar.expressions("float double", "5x (#%T / #%T) ¦ (#%T / #intDivisor) ¦ (#%T % #%T)");
        grammar.expressions("byte short char", "8x ((%T) #%N) ¦ (#=%T += #%N) ¦ (#=%T++) ¦ (#=%T >>>= #distance)");
        grammar.expressions("shift", "<< ¦ >> ¦ >>>");
        grammar.expressions("assignment", "3x = ¦ 3x += ¦ -= ¦ *=");
    }

    /** Only functions whose results the specification fixes to the last bit. */
    private static void addLibraryCalls(Grammar grammar) {
        grammar.expressions("int long float double", """
                Math.min(#%T, #%T) ¦ Math.max(#%T, #%T) ¦ Math.abs(#%T) ¦ 6x #%TFunction
                """);
        grammar.expressions("intFunction", """
                Integer.bitCount(#int) ¦ Integer.numberOfLeadingZeros(#int) ¦ Integer.numberOfTrailingZeros(#int)
                Long.bitCount(#long) ¦ Long.numberOfLeadingZeros(#long) ¦ Long.numberOfTrailingZeros(#long)
                Integer.reverse(#int) ¦ Integer.reverseBytes(#int) ¦ Integer.highestOneBit(#int) ¦ Integer.signum(#int)
                Integer.rotateLeft(#int, #distance) ¦ Integer.rotateRight(#int, #distance) ¦ Long.signum(#long)
                Integer.compare(#int, #int) ¦ Long.compare(#long, #long) ¦ Double.compare(#double, #double)
                Integer.compareUnsigned(#int, #int) ¦ Long.compareUnsigned(#long, #long)
                Integer.divideUnsigned(#int, #intDivisor) ¦ Integer.remainderUnsigned(#int, #intDivisor)
                Math.floorMod(#int, #intDivisor) ¦ Math.floorDiv(#int, #intDivisor) ¦ Math.round(#float)
                Math.addExact(#int, #int) ¦ Math.multiplyExact(#int, #small) ¦ Math.negateExact(#int)
                2x Float.floatToIntBits(#float) ¦ Float.floatToRawIntBits((float) #long)
                ((int) Short.reverseBytes(#short)) ¦ ((int) Character.reverseBytes(#char))
                Integer.valueOf(#int).intValue()
                """);
        grammar.expressions("longFunction", """
                Long.reverse(#long) ¦ Long.reverseBytes(#long) ¦ Long.lowestOneBit(#long) ¦ Math.round(#double)
                Long.rotateLeft(#long, #distance) ¦ Long.rotateRight(#long, #distance)
                Math.multiplyHigh(#long, #long) ¦ Math.floorMod(#long, #longDivisor) ¦ Long.valueOf(#long).longValue()
                Long.divideUnsigned(#long, #longDivisor) ¦ Long.remainderUnsigned(#long, #longDivisor)
                Math.subtractExact(#long, #long) ¦ Math.multiplyExact(#long, #smallL)
                2x Double.doubleToLongBits(#double) ¦ Double.doubleToRawLongBits((double) #long)
                """);
        grammar.expressions("floatFunction", """
                Float.intBitsToFloat(#int) ¦ ((float) Math.sqrt(#float)) ¦ Math.signum(#float)
                Math.copySign(#float, (float) #int)
                """);
        grammar.expressions("doubleFunction", """
                Double.longBitsToDouble(#long) ¦ Math.sqrt(#double) ¦ Math.floor(#double) ¦ Math.ceil(#double)
                Math.rint(#double) ¦ Math.signum(#double) ¦ Math.copySign(#double, (double) #long)
                """);
    }

    private static void addConditions(Grammar grammar) {
        grammar.expressions("boolean", """
                20x (#%N #comparison #%N) ¦ 4x (#%I #comparison 0) ¦ 3x ((#%I & #edgeInt) == 0) ¦ 3x (!#boolean)
                4x (#boolean && #boolean) ¦ 4x (#boolean || #boolean) ¦ (#boolean ^ #boolean) ¦ (#boolean & #boolean)
                (#boolean ? #boolean : #boolean) ¦ Double.isNaN(#double) ¦ 3x #rarely
                """);
        grammar.expressions("comparison", "< ¦ <= ¦ > ¦ >= ¦ == ¦ !=");
        // False until the code is hot, so that a speculating compiler leaves out what they guard.
        grammar.expressions("rarely", """
                2x (round == #lateRound) ¦ (round > #lateRound) ¦ 2x (round >= #lateRound && ++ticks % 11 == 0)
                """);
    }
}
