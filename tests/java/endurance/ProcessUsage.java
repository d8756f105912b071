package endurance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says that this process has used. */
final class ProcessUsage {
    private static final int USER_TIME_FIELD = 14;
    private static final long MILLISECONDS_PER_TICK = 10;

    private ProcessUsage() {}

    static long residentKiB() throws IOException {
        return statusField("VmRSS:");
    }

    static long peakResidentKiB() throws IOException {
        return statusField("VmHWM:");
    }

    static long userMilliseconds() throws IOException {
        return statField(USER_TIME_FIELD) * MILLISECONDS_PER_TICK;
    }

    static long kernelMilliseconds() throws IOException {
        return statField(USER_TIME_FIELD + 1) * MILLISECONDS_PER_TICK;
    }

    /** Fields count from 1. The second is the program's name in brackets, which may hold spaces. */
    private static long statField(int number) throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ")[number - 3]);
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
