package stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** Promises of the Java memory model that rest on the VM. jcstress fails a test on any outcome that is not listed. */
public final class MemoryModel {
    private MemoryModel() {}

    @JCStressTest
    @State
    @Outcome(id = {"0, 1", "1, 0", "1, 1"}, expect = ACCEPTABLE, desc = "A volatile store is not passed by a load")
    public static class VolatileOrder {
        volatile int x;
        volatile int y;

        @Actor
        public void first(II_Result result) {
            x = 1;
            result.r1 = y;
        }

        @Actor
        public void second(II_Result result) {
            y = 1;
            result.r2 = x;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = {"0, 1", "1, 0", "1, 1"}, expect = ACCEPTABLE, desc = "A full fence is not passed by a load")
    public static class FullFence {
        int x;
        int y;

        @Actor
        public void first(II_Result result) {
            x = 1;
            VarHandle.fullFence();
            result.r1 = y;
        }

        @Actor
        public void second(II_Result result) {
            y = 1;
            VarHandle.fullFence();
            result.r2 = x;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = {"0, 0", "0, 1", "0, 2", "1, 1", "1, 2"}, expect = ACCEPTABLE, desc = "An acquire ends load reuse")
    public static class ReleaseAcquire {
        private static final VarHandle FLAGS = MethodHandles.arrayElementVarHandle(int[].class);
        final int[] flag = new int[1];
        int data;

        @Actor
        public void writer() {
            data = 1;
            FLAGS.setRelease(flag, 0, 1);
        }

        @Actor
        public void reader(II_Result result) {
            int before = data;
            result.r1 = (int) FLAGS.getAcquire(flag, 0);
            result.r2 = before + data;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = {"-1", "3"}, expect = ACCEPTABLE, desc = "Final fields are set before the object is seen")
    public static class FinalFields {
        record Pair(int number, int[] array) {}

        int one = 1;
        Pair pair;

        @Actor
        public void writer() {
            pair = new Pair(one, new int[] {one + one});
        }

        @Actor
        public void reader(I_Result result) {
            Pair seen = pair;
            result.r1 = seen == null ? -1 : seen.number() + seen.array()[0];
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "2, 1", expect = ACCEPTABLE, desc = "A lock excludes, and the hash that shares its word is stable")
    public static class MonitorAndHash {
        int count;
        int firstHash;
        int secondHash;

        @Actor
        public void hashThenLock() {
            firstHash = System.identityHashCode(this);
            synchronized (this) {
                count++;
            }
        }

        @Actor
        public synchronized void lockThenHash() {
            count++;
            secondHash = System.identityHashCode(this);
        }

        @Arbiter
        public void check(II_Result result) {
            result.r1 = count;
            result.r2 = firstHash == secondHash ? 1 : 0;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "6", expect = ACCEPTABLE, desc = "No update is lost")
    public static class Atomics {
        final AtomicLong atomic = new AtomicLong();
        final ReentrantLock lock = new ReentrantLock();
        final ConcurrentHashMap<String, Integer> map = new ConcurrentHashMap<>(1);
        int guarded;

        @Actor
        public void first() {
            increment();
        }

        @Actor
        public void second() {
            increment();
        }

        @Arbiter
        public void check(J_Result result) {
            result.r1 = atomic.get() + guarded + map.get("count");
        }

        private void increment() {
            atomic.incrementAndGet();
            map.merge("count", 1, Integer::sum);
            lock.lock();
            guarded++;
            lock.unlock();
        }
    }

    @JCStressTest(Mode.Termination)
    @State
    @Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "A volatile load is not hoisted out of a loop")
    public static class VolatileFlag {
        volatile boolean isSet;

        @Actor
        public void spin() {
            while (!isSet) {
                Thread.onSpinWait();
            }
        }

        @Signal
        public void set() {
            isSet = true;
        }
    }
}
