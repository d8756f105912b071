import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;

/** Sends itself SIGQUIT in a deadlock, and lives until its standard output, the file that it is given, shows that. */
public class Quitter {
    static class Account {}

    public static void main(String[] args) throws Exception {
        Account account = new Account();
        ReentrantLock ledger = new ReentrantLock();
        Thread payer = new Thread(() -> pay(account, ledger), "payer");
        Thread auditor = new Thread(() -> audit(account, ledger, payer), "auditor");
        auditor.setDaemon(true);
        payer.setDaemon(true);
        auditor.start();
        while (auditor.getState() != Thread.State.BLOCKED || !ledger.hasQueuedThreads()) {
            Thread.sleep(1);
        }
        new ProcessBuilder("sh", "-c", "kill -s QUIT $PPID").start().waitFor();
        while (!Files.readString(Path.of(args[0])).contains("Signal Dispatcher")) {
            Thread.sleep(10);
        }
    }

    private static void pay(Account account, ReentrantLock ledger) {
        synchronized (account) {
            ledger.lock();
        }
    }

    private static void audit(Account account, ReentrantLock ledger, Thread payer) {
        ledger.lock();
        payer.start();
        while (!ledger.hasQueuedThreads() || payer.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        synchronized (account) {
            ledger.unlock();
        }
    }
}
