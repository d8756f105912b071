package verifier;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import verifier.ClassBytes.Span;

/**
 * Usage: Mutants FOLDER FIRST_SEED COUNT. For each seed, changes a byte in one of the folder's class files and prints
 * the verdict on it, so that two VMs can be compared. Some files also get a version that takes type inference.
 */
public final class Mutants {
    private static final short[] OLD_VERSIONS = {49, 49, 50};
    private static final int OPCODE_COUNT = 202;
    private static final int LONGEST_NUDGE = 4;

    /** Defines the folder's classes anew, so that the mutant has its own package mates. */
    private static final class MutantLoader extends ClassLoader {
        private final Path folder;
        private final String mutantName;
        private final byte[] mutant;

        MutantLoader(Path folder, String mutantName, byte[] mutant) {
            super(getPlatformClassLoader());
            this.folder = folder;
            this.mutantName = mutantName;
            this.mutant = mutant;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.matches("[\\w.$]+") || !Files.exists(fileOf(folder, name))) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = name.equals(mutantName) ? mutant : read(folder, name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        List<String> names = LinkAll.classNamesUnder(folder);
        long first = Long.parseLong(arguments[1]);
        StringBuilder report = new StringBuilder();
        for (long seed = first; seed < first + Long.parseLong(arguments[2]); seed++) {
            // Neighbouring seeds start alike.
            Random random = new Random(new Random(seed).nextLong());
            String name = pick(names, random);
            byte[] bytes = read(folder, name);
            mutate(bytes, random);
            report.append(seed).append(' ').append(name).append(" version ");
            report.append(ByteBuffer.wrap(bytes).getShort(ClassBytes.MAJOR_VERSION_OFFSET)).append(": ");
            report.append(Verdict.on(name, new MutantLoader(folder, name, bytes))).append('\n');
        }
        System.out.print(report);
    }

    private static void mutate(byte[] bytes, Random random) {
        ClassBytes layout = new ClassBytes(bytes);
        if (!layout.needsVersion51 && random.nextBoolean()) {
            short version = OLD_VERSIONS[random.nextInt(OLD_VERSIONS.length)];
            ByteBuffer.wrap(bytes).putShort(ClassBytes.MAJOR_VERSION_OFFSET, version);
        }
        List<Span> wholeFile = List.of(new Span(0, bytes.length));
        List<Span> parts = pick(List.of(layout.instructions, layout.instructions, layout.tables, wholeFile), random);
        Span part = pick(parts.isEmpty() ? wholeFile : parts, random);
        int position = part.start() + random.nextInt(part.length());
        bytes[position] = (byte) switch (random.nextInt(3)) {
            case 0 -> random.nextInt(OPCODE_COUNT);
            case 1 -> bytes[position] + random.nextInt(-LONGEST_NUDGE, LONGEST_NUDGE + 1);
            default -> bytes[part.start() + random.nextInt(part.length())];
        };
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Path fileOf(Path folder, String className) {
        return folder.resolve(className.replace('.', '/') + ".class");
    }

    private static byte[] read(Path folder, String className) {
        try {
            return Files.readAllBytes(fileOf(folder, className));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
