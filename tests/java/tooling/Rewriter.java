package tooling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** An agent whose argument is CLASS,OLD,NEW: it replaces one text with another of the same length in that class. */
public class Rewriter implements ClassFileTransformer {
    static Instrumentation instrumentation;

    private final String[] parts;

    Rewriter(String argument) {
        parts = argument.split(",");
        Checks.check(parts.length == 3, "three parts expected");
    }

    public static void premain(String argument, Instrumentation given) {
        instrumentation = given;
        if (argument != null) {
            given.addTransformer(new Rewriter(argument));
        }
    }

    public static void agentmain(String argument, Instrumentation given) {
        premain("tooling/Rewritten$Greeting,apple,melon", given);
    }

    @Override
    public byte[] transform(
            Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (!parts[0].equals(name)) {
            return null;
        }
        System.out.println(module.isNamed() ? module.getName() : loader.getName());
        return new String(bytes, ISO_8859_1).replace(parts[1], parts[2]).getBytes(ISO_8859_1);
    }
}
