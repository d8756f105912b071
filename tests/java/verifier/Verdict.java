package verifier;

/** What a VM makes of a class, without running any of its code. */
final class Verdict {
    static final String LINKED = "linked";
    private static final boolean SHOWS_MESSAGES = Boolean.getBoolean("messages");

    private Verdict() {}

    /** {@link #LINKED}, or the name of the error. */
    static String on(String className, ClassLoader loader) {
        try {
            // Reflection links a class, and loads only the types that the members in its answer name.
            Class.forName(className, false, loader).getConstructors();
            return LINKED;
        } catch (LinkageError | ClassNotFoundException | SecurityException error) {
            String name = error.getClass().getSimpleName();
            return SHOWS_MESSAGES ? name + ": " + String.valueOf(error.getMessage()).replaceAll("\\s+", " ") : name;
        }
    }
}
