package suite;

import java.util.concurrent.TimeUnit;
import kernels.CallSite;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time of one call at a site that meets some number of receiver classes in some order. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(3)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@State(Scope.Thread)
public class Dispatch {
    /** Also static, special, dynamic and handle. */
    @Param({"virtual", "interface"})
    public String instruction;

    /** Up to 64. */
    @Param({"1", "3", "8"})
    public int classes;

    /** Also skewed. */
    @Param({"cyclic", "random"})
    public String order;

    private CallSite site;

    @Setup
    public void makeSite() throws ReflectiveOperationException {
        site = new CallSite(instruction, classes, order);
    }

    @Benchmark
    @OperationsPerInvocation(CallSite.CALLS_PER_PASS)
    public int call() throws Throwable {
        return site.pass();
    }
}
