package tooling;

import static tooling.Checks.check;
import static tooling.Checks.checkEqual;
import static tooling.Checks.checkThrows;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.List;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;

/** Expects the options -Xmx64m and -XX:Dispatch=mono. */
public class PlatformBeans {
    static class Latecomer {}

    public static void main(String[] args) throws Exception {
        describesTheRun();
        countsClasses();
        readsOptions();
        readsEveryAttribute();
        check(ManagementFactory.getCompilationMXBean().getTotalCompilationTime() > 0, "compilation time");
    }

    static void describesTheRun() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        check(runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-XX:Dispatch=mono")), "arguments");
        check(runtime.getName().startsWith(ProcessHandle.current().pid() + "@"), runtime.getName());
        long earliest = System.currentTimeMillis();
        long now = runtime.getStartTime() + runtime.getUptime();
        long rounding = 50;
        check(now >= earliest - rounding && now <= System.currentTimeMillis() + rounding, "start and uptime");
    }

    static void countsClasses() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long before = classes.getTotalLoadedClassCount();
        new Latecomer();
        check(classes.getTotalLoadedClassCount() > before, "a class more");
        classes.setVerbose(true);
        check(classes.isVerbose(), "verbose");
        classes.setVerbose(false);
    }

    static void readsOptions() {
        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        checkEqual("mono", diagnostic.getVMOption("Dispatch").getValue());
        checkEqual(VMOption.Origin.VM_CREATION, diagnostic.getVMOption("Dispatch").getOrigin());
        checkEqual("1", diagnostic.getVMOption("InlineCacheSize").getValue());
        checkEqual(String.valueOf(64 << 20), diagnostic.getVMOption("MaxHeapSize").getValue());
        checkEqual("true", diagnostic.getVMOption("UseCompressedOops").getValue());
        checkEqual(VMOption.Origin.DEFAULT, diagnostic.getVMOption("UseCompressedOops").getOrigin());
        checkThrows(IllegalArgumentException.class, "does not exist", () -> diagnostic.getVMOption("Nonsense"));
        checkThrows(IllegalArgumentException.class, "not writeable", () -> diagnostic.setVMOption("Inline", "false"));
        checkThrows(UnsupportedOperationException.class, "dumpHeap", () -> diagnostic.dumpHeap("a.hprof", true));
    }

    static void readsEveryAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (String type : List.of("Compilation", "Memory", "OperatingSystem", "Threading")) {
            check(server.isRegistered(new ObjectName("java.lang:type=" + type)), type);
        }
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    // These are unsupported on HotSpot too.
                    check(attribute.getName().matches(".*Threshold.*|BootClassPath"), name + " " + e);
                }
            }
        }
    }
}
