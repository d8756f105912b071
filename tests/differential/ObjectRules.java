package differential;

/** Expressions that make, test or use references. Node and Shape are the roots of each program's own hierarchy. */
final class ObjectRules {
    private ObjectRules() {}

    static void addTo(Grammar grammar) {
        addObjects(grammar);
        addArrays(grammar);
        addStrings(grammar);
    }

    private static void addObjects(Grammar grammar) {
        grammar.expressions("BoxLeaf", "2x shared ¦ ANCHOR ¦ new Box(#small)");
        grammar.expressions("Box", """
                3x new Box(#int) ¦ 2x new Box(#int, #long, #double, #Box) ¦ 3x #Box.next ¦ 3x boxes[#index] ¦ 2x #Node
                2x (#boolean ? #Box : #Box) ¦ (#rarely ? null : #Box) ¦ ((Box) (#rarely ? #Object : #Box))
                """);
        grammar.expressions("BoxPlace", "shared ¦ 2x #Box.next ¦ boxes[#index]");
        grammar.expressions("NodeLeaf", "3x nodes[#int & 15] ¦ make(#int)");
        grammar.expressions("Node", """
                6x nodes[#index] ¦ 2x make(#int) ¦ 2x new Node(#int) ¦ (#boolean ? #Node : #Node)
                (#rarely ? null : #Node) ¦ ((Node) (#rarely ? #Object : #Node))
                """);
        grammar.expressions("NodePlace", "nodes[#index]");
        grammar.expressions("ShapeLeaf", "shapes[#int & 15]");
        grammar.expressions("Shape", "2x shapes[#index] ¦ 2x ((Shape) #Node) ¦ ((Shape) (#rarely ? #Object : #Node))");
        grammar.expressions("ObjectLeaf", "escaped ¦ objects[#small] ¦ ((Object) #Node)");
        grammar.expressions("Object", """
                3x #Object[][#index] ¦ 2x ((Object) #Box) ¦ 3x ((Object) #Node) ¦ ((Object) #String)
                ((Object) #%P[]) ¦ ((Object) #Object[]) ¦ ((Object) #%N) ¦ (#boolean ? (Object) null : #Object)
                """);
        grammar.expressions("ObjectPlace", "escaped ¦ 2x #Object[][#index]");
        grammar.expressions("class", """
                4x #nodeClass ¦ Box ¦ 2x Shape ¦ 2x Marked ¦ String ¦ Number ¦ Comparable ¦ Cloneable
                int[] ¦ Object[] ¦ Box[] ¦ Shape[]
                """);
        grammar.expressions("boolean", """
                6x (#Object instanceof #class) ¦ 2x (#Box == #Box) ¦ (#Object != #Object) ¦ (#Object == null)
                (((Object) #Node).getClass() == #nodeClass.class) ¦ #class.class.isInstance(#Object)
                """);
    }

    private static void addArrays(Grammar grammar) {
        String arrays = "boolean[] byte[] short[] char[] int[] long[] float[] double[]";
        for (String array : arrays.split(" ")) {
            String element = array.replace("[]", "");
            grammar.expressions(array + "Leaf", element + "Array");
            grammar.expressions(array, """
                    8x %EArray ¦ (new %E[#length]) ¦ #%T.clone() ¦ Arrays.copyOf(#%T, #length)
                    2x (#boolean ? #%T : #%T) ¦ (#rarely ? null : #%T)
                    """.replace("%E", element));
        }
        grammar.expressions("int[]Leaf", "TABLE");
        grammar.expressions("int[]", "3x grid[#int & 3] ¦ (new int[2][#length])[#int & 1]");
        grammar.expressions("Object[]Leaf", "objects");
        grammar.expressions("Object[]", """
                6x objects ¦ (#rarely ? (Object[]) boxes : objects) ¦ ((Object[]) boxes.clone())
                ((Object[]) nodes.clone()) ¦ Arrays.copyOf(objects, #length)
                """);
        grammar.expressions("length", "2x 16 ¦ 17 ¦ 31 ¦ 3x (16 + (#int & 15)) ¦ (#rarely ? #int % 20 : 20)");
        grammar.expressions("int", "Arrays.hashCode(#%P[])");
        grammar.expressions("intFunction", "3x Arrays.mismatch(#%P[], #%P[])");
        grammar.expressions("boolean", "Arrays.equals(#%P[], #%P[])");
    }

    private static void addStrings(Grammar grammar) {
        grammar.expressions("StringLeaf", "3x TEXTS[(#int & 255) % TEXTS.length] ¦ \"fox\" ¦ \"\" ¦ \"\\u20ac\"");
        grammar.expressions("String", """
                4x #StringLeaf ¦ 2x clip(#String + #String) ¦ clip(#String + #%I) ¦ clip(#String + #char)
                String.valueOf(#%I) ¦ #String.replace('o', #char) ¦ clip(#String + "0123456").substring(#int & 7)
                new String(#char[]) ¦ new String(#byte[], StandardCharsets.ISO_8859_1)
                new String(#byte[], StandardCharsets.UTF_8) ¦ new String(#String.toCharArray())
                """);
        grammar.expressions("int", "3x #stringFunction");
        grammar.expressions("stringFunction", """
                #String.length() ¦ #String.hashCode() ¦ 2x #String.compareTo(#String) ¦ #String.indexOf(#String)
                #String.indexOf('o', #int) ¦ #String.indexOf(#char) ¦ #String.lastIndexOf('e')
                ((int) #String.charAt(#small)) ¦ #String.getBytes(StandardCharsets.UTF_8).length
                """);
        grammar.expressions("boolean", """
                #String.equals(#Object) ¦ #String.equals(#String) ¦ #String.startsWith(#String)
                """);
    }
}
