import java.io.IOException;

/** What shunt-lab compare is tested on. The argument chooses how it behaves. */
public class Measured {
    private static final int LATER_MILLIS = 60;

    private static int calls;

    public static void main(String[] args) throws InterruptedException {
        if (Boolean.getBoolean("fail")) {
            throw new IllegalStateException("as asked");
        }
        System.out.println("first line");
        switch (args[0]) {
            case "work" -> System.out.println(work());
            case "name-vm" -> System.out.println(System.getProperty("java.vm.name"));
            case "count-calls" -> System.out.println(++calls);
            case "echo-later" -> new Thread(Measured::echoLater).start();
            case "exit" -> System.exit(3);
            case "hang" -> Thread.sleep(Long.MAX_VALUE);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static int work() {
        System.gc();
        int value = 0;
        for (int i = 0; i < 300_000; i++) {
            value += value >>> 7 ^ i;
        }
        return value;
    }

    private static void echoLater() {
        try {
            Thread.sleep(LATER_MILLIS);
            System.in.transferTo(System.out);
            System.out.flush();
        } catch (InterruptedException | IOException e) {
            throw new AssertionError(e);
        }
    }
}
