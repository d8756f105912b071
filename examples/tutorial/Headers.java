import java.lang.ref.WeakReference;

/** An object's header records its lock and its age. */
public class Headers {
    static byte[] garbage;

    public static void main(String[] args) {
        Account account = new Account(100);
        synchronized (account) {
            account.isOpen = true;
        }
        for (int i = 0; i < 6; i++) {
            allocateUntilCollection();
        }
        System.out.println("balance " + account.balance);
        account = null;
        System.gc();
    }

    static void allocateUntilCollection() {
        WeakReference<Object> canary = new WeakReference<>(new Object());
        while (canary.get() != null) {
            garbage = new byte[1024];
        }
    }
}

class Account {
    boolean isOpen;
    long balance;

    Account(long balance) {
        this.balance = balance;
    }
}
