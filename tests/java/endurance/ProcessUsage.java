package endurance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says that this process has used. */
final class ProcessUsage {
    private ProcessUsage() {}

    static long residentKiB() throws IOException {
        return statusField("VmRSS:");
    }

    static long peakResidentKiB() throws IOException {
        return statusField("VmHWM:");
    }

    static long cpuMilliseconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }

    private static long statusField(String label) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(label)) {
                return Long.parseLong(line.split("\\s+")[1]);
            }
        }
        throw new IOException("/proc/self/status has no " + label);
    }
}
