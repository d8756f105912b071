package heap;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;

/** Each method returns whether references behaved; `collect` runs the collector under test. */
public class Reachability {
    static final Semaphore finalized = new Semaphore(0);
    static volatile Object kept;

    static class Mortal {
        final int[] payload = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            kept = this;
            finalized.release();
        }
    }

    static void collect(boolean fully) {
        if (fully) {
            System.gc();
            return;
        }
        for (Reference<Object> canary = new WeakReference<>(new Object()); !canary.refersTo(null); ) {
            byte[] garbage = new byte[10_000];
        }
    }

    static boolean weakIsClearedOnlyWhenUnreachable(boolean fully) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object alive = new Object();
        Reference<Object> toLiving = new WeakReference<>(alive, queue);
        Reference<Object> toDead = new WeakReference<>(new Object(), queue);
        collect(fully);
        return toDead.get() == null && queue.remove() == toDead && toLiving.get() == alive;
    }

    static boolean softOutlivesACollection(boolean fully) {
        Reference<int[]> soft = new SoftReference<>(new int[] {7});
        collect(fully);
        return soft.get() != null && soft.get()[0] == 7;
    }

    static boolean finalizerComesBetweenWeakAndPhantom(boolean fully) throws InterruptedException {
        kept = new Mortal();
        Reference<Object> weak = new WeakReference<>(kept);
        Reference<Object> phantom = new PhantomReference<>(kept, null);
        kept = null;
        collect(fully);
        finalized.acquire();
        return weak.get() == null && phantom.refersTo(kept) && ((Mortal) kept).payload[0] == 42;
    }

    static boolean softGivesWayBeforeOutOfMemory() {
        int half = (int) (Runtime.getRuntime().maxMemory() / 2);
        Reference<byte[]> soft = new SoftReference<>(new byte[half]);
        return new byte[half].length == half && soft.get() == null;
    }
}
