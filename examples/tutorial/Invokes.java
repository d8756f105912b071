/** The five instructions that call. */
public class Invokes {
    public static void main(String[] args) {
        new Invokes().callAll();
    }

    void callAll() {
        shared();
        super.toString();
        open();
        secret();
        Runnable task = () -> System.out.println("ran");
        task.run();
    }

    static void shared() {}

    void open() {}

    private void secret() {}
}
