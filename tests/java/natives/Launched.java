package natives;

/** Reports on the launch, and ends in the way that its first argument names. */
public class Launched {
    public static void main(String[] arguments) {
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                System.out.println("hook");
            }
        });
        switch (arguments[0]) {
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "throw" -> throw new IllegalStateException("unhandled");
            case "assertions" -> System.out.println(Launched.class.desiredAssertionStatus());
            case "outlive" -> outliveMain();
            default -> System.out.println(System.getProperty(arguments[0]));
        }
    }

    private static void outliveMain() {
        Thread main = Thread.currentThread();
        new Thread() {
            @Override
            public void run() {
                try {
                    main.join();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                System.out.println("after main");
            }
        }.start();
    }
}
