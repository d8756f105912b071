import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What must survive a collection does, what need not is noticed, and each kind of reference plays its part. */
public class Garbage {
    record Tree(Tree left, Tree right, long[] payload) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? null : new Tree(ofDepth(depth - 1), ofDepth(depth - 1), new long[] {depth});
        }

        static long sum(Tree tree) {
            return tree == null ? 0 : tree.payload[0] + sum(tree.left) + sum(tree.right);
        }
    }

    static class Phoenix {
        static final CountDownLatch RISEN = new CountDownLatch(1);
        static Phoenix survivor;
        final int[] memory = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            survivor = this;
            RISEN.countDown();
        }
    }

    static Object sink;

    static void churn(int kibibytes) {
        for (int i = 0; i < kibibytes / 4; i++) {
            sink = new byte[4096];
        }
    }

    static long treeSurvives() {
        Tree tree = Tree.ofDepth(12);
        churn(40_000);
        System.gc();
        return Tree.sum(tree);
    }

    static long oldPointsToYoung() {
        Tree[] old = new Tree[500];
        System.gc();
        for (int i = 0; i < old.length; i++) {
            old[i] = Tree.ofDepth(2);
            churn(100);
        }
        long sum = 0;
        for (Tree tree : old) {
            sum += Tree.sum(tree);
        }
        return sum;
    }

    static boolean identitySurvives() {
        Object object = new Object();
        String interned = new StringBuilder("inter").append("ned only here").toString().intern();
        int hash = object.hashCode();
        synchronized (object) {
            System.gc();
            return hash == object.hashCode() && Thread.holdsLock(object) && interned == new String(interned).intern();
        }
    }

    static Object[] references() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object strong = new Object();
        Reference<Object> kept = new WeakReference<>(strong, queue);
        Reference<Object> soft = new SoftReference<>(new Object(), queue);
        Reference<Object> weak = new WeakReference<>(new Object());
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue);
        System.gc();
        return new Object[] {kept.get() == strong, soft.get() != null, weak.get() == null, queue.remove() == phantom};
    }

    static boolean collectUntil(CountDownLatch done) throws InterruptedException {
        System.gc();
        return done.await(30, TimeUnit.SECONDS);
    }

    static Object finalizerRuns() throws InterruptedException {
        new Phoenix();
        return collectUntil(Phoenix.RISEN) ? Phoenix.survivor.memory : "not finalized";
    }

    static boolean cleanerRuns() throws InterruptedException {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        return collectUntil(cleaned);
    }

    public static void main(String[] args) {
        Report.once("tree", Garbage::treeSurvives);
        Report.once("old to young", Garbage::oldPointsToYoung);
        Report.once("identity", Garbage::identitySurvives);
        Report.once("references", Garbage::references);
        Report.once("finalizer", Garbage::finalizerRuns);
        Report.once("cleaner", Garbage::cleanerRuns);
        Report.once("impossible array", () -> new long[Integer.MAX_VALUE]);
    }
}
