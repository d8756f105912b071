package differential;

/** Runs in the VM under test: for each seed among the arguments, prints the checksum of that program on a line. */
final class Runner {
    private Runner() {}

    public static void main(String[] seeds) throws ReflectiveOperationException {
        for (String seed : seeds) {
            Class<?> generated = Class.forName("differential.Program".concat(seed));
            Fixture program = (Fixture) generated.getConstructor().newInstance();
            System.out.println(program.checksumOfRun(Long.parseLong(seed)));
        }
    }
}
