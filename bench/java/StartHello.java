/** The least that a program can ask of a VM's start. */
public final class StartHello {
    private StartHello() {}

    public static void main(String[] args) {
        System.out.println("Hello");
    }
}
