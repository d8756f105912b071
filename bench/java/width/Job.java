package width;

/** What is timed. Every run gives the same checksum, on every VM. */
@FunctionalInterface
public interface Job {
    int run() throws Exception;
}
