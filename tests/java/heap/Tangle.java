package heap;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Keeps replacing the nodes of a seeded graph in which many paths lead to each node, so that the collector's threads
 * race for them. An object that is lost, torn or copied twice fails a check.
 */
public class Tangle {
    static final int ROUNDS = 6;
    static final int HUBS = 64;
    static final int LONG_ARRAY = 20_000;

    static final class Node {
        final int id;
        final int hash = System.identityHashCode(this);
        final int[] payload;
        final Node[] neighbours;
        final WeakReference<Node> self = new WeakReference<>(this);
        final WeakReference<Object> lost = new WeakReference<>(new Object());
        Runnable guest;

        Node(int id, int payloadLength, int degree) {
            this.id = id;
            payload = new int[payloadLength];
            Arrays.fill(payload, id);
            neighbours = new Node[degree];
        }
    }

    static final BlockingQueue<Tangle> resurrected = new LinkedBlockingQueue<>();
    static Object garbage;

    final Random random = new Random(11);
    final Node[] nodes;

    Tangle(int count) {
        nodes = new Node[count];
        Arrays.setAll(nodes, this::newNode);
    }

    Node newNode(int id) {
        int payloadLength = random.nextInt(4000) == 0 ? LONG_ARRAY : random.nextInt(8);
        int degree = random.nextInt(4000) == 0 ? LONG_ARRAY : 1 + random.nextInt(4);
        Node node = new Node(id, payloadLength, degree);
        if (id == nodes.length / 2) {
            node.guest = newGuest();
        }
        return node;
    }

    /** Only this object keeps its class loaded. */
    static Runnable newGuest() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        return (Runnable) Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, args) -> null);
    }

    /** Hubs, nodes that were made at about the same time, and nodes from anywhere. */
    int neighbourOf(int id, int index) {
        int scattered = (id * 31 + index) * 0x9E3779B9 >>> 1;
        return switch (index % 3) {
            case 0 -> scattered % nodes.length;
            case 1 -> scattered % HUBS;
            default -> (id + index) % nodes.length;
        };
    }

    void replaceSome() {
        for (int id = 0; id < nodes.length; id++) {
            if (random.nextInt(3) == 0) {
                nodes[id] = newNode(id);
            }
        }
        for (Node node : nodes) {
            for (int index = 0; index < node.neighbours.length; index++) {
                node.neighbours[index] = nodes[neighbourOf(node.id, index)];
            }
        }
    }

    static void collectYoung() {
        for (WeakReference<Object> canary = new WeakReference<>(new Object()); !canary.refersTo(null); ) {
            garbage = new byte[10_000];
        }
    }

    void verify(boolean afterFullCollection) {
        for (int id = 0; id < nodes.length; id++) {
            Node node = nodes[id];
            check(node.id == id && node.hash == System.identityHashCode(node), "header", id);
            check(node.self.get() == node, "weak reference to a live object", id);
            check(!afterFullCollection || node.lost.get() == null, "weak reference to a dead object", id);
            for (int element : node.payload) {
                check(element == id, "payload", id);
            }
            for (int index = 0; index < node.neighbours.length; index++) {
                check(node.neighbours[index] == nodes[neighbourOf(id, index)], "edge", id);
            }
            if (node.guest != null) {
                node.guest.run();
            }
        }
    }

    static void check(boolean holds, String what, int id) {
        if (!holds) {
            throw new AssertionError("wrong " + what + " in node " + id);
        }
    }

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
        resurrected.add(this);
    }

    static void buildAndDrop(int count) {
        Tangle tangle = new Tangle(count);
        for (int round = 1; round <= ROUNDS; round++) {
            tangle.replaceSome();
            boolean fully = round % 3 == 0;
            if (fully) {
                System.gc();
            } else {
                collectYoung();
            }
            tangle.verify(fully);
        }
        Reference.reachabilityFence(tangle);
    }

    public static void main(String[] args) throws InterruptedException {
        buildAndDrop(Integer.parseInt(args[0]));
        System.gc();
        resurrected.take().verify(true);
        System.out.println("intact");
    }
}
