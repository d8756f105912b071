package tooling;

import java.util.UnknownFormatFlagsException;

/** Prints a text of its own and one of the JDK's, from classes that are loaded after any agent has started. */
public class Rewritten {
    static class Greeting {
        static String text() {
            return "apple";
        }
    }

    public static void main(String[] args) {
        System.out.println(Greeting.text());
        System.out.println(new UnknownFormatFlagsException("x").getMessage());
    }
}
