/** Builds many short-lived trees beside one that lasts. Run it with -Xmx32m -verbose:gc to watch the collector. */
public class Trees {
    record Tree(Tree left, Tree right) {
        static Tree grow(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(grow(depth - 1), grow(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    static final int GREATEST_DEPTH = 16;

    public static void main(String[] args) {
        Tree lasting = Tree.grow(GREATEST_DEPTH);
        for (int depth = 4; depth < GREATEST_DEPTH; depth += 4) {
            int trees = 16 << (GREATEST_DEPTH - depth);
            long nodes = 0;
            for (int i = 0; i < trees; i++) {
                nodes += Tree.grow(depth).size();
            }
            System.out.println(trees + " trees of depth " + depth + ": " + nodes + " nodes");
        }
        System.out.println("The lasting tree still has " + lasting.size() + " nodes");
    }
}
