/** Sends itself SIGQUIT, and lives until its standard output, the file that its argument names, shows its own stack. */
public class Quitter {
    public static void main(String[] args) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -s QUIT $PPID").start().waitFor();
        while (!java.nio.file.Files.readString(java.nio.file.Path.of(args[0])).contains("Signal Dispatcher")) {
            Thread.sleep(10);
        }
    }
}
