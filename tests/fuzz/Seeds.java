import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Usage: Seeds SOURCE... OUTPUT. Makes the fuzz targets' first inputs from the tests' own classes and site logs. */
public final class Seeds {
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final short INFERRED_VERSION = 49;
    private static final int LARGEST_CLASS = 4096;
    private static final int LINES_PER_EVENT = 2;

    private static Path output;

    public static void main(String[] arguments) throws IOException {
        output = Path.of(arguments[arguments.length - 1]);
        for (String source : List.of(arguments).subList(0, arguments.length - 1)) {
            try (Stream<Path> files = Files.walk(Path.of(source))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (file.toString().endsWith(".class")) {
                        addClass(file);
                    } else if (file.toString().endsWith(".jsonl")) {
                        addSiteLog(file);
                    }
                }
            }
        }
        write("class_file", "subroutines", classWithSubroutines());
        byte[] hello = Files.readAllBytes(Path.of(arguments[0], "Hello.class"));
        write("jar", "plain", jar("", hello));
        write("jar", "prefixed", jar("#!/bin/sh\n", hello));
        write("module_image", "direct", image(-1, hello));
        write("module_image", "rehashed", image(1, hello));
    }

    private static void write(String target, String name, byte[] bytes) throws IOException {
        Files.write(Files.createDirectories(output.resolve(target)).resolve(name), bytes);
    }

    private static void addClass(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        if (bytes.length <= LARGEST_CLASS) {
            write("class_file", file.getFileName().toString(), bytes);
            ByteBuffer.wrap(bytes).putShort(MAJOR_VERSION_OFFSET, INFERRED_VERSION);
            write("class_file", "old-" + file.getFileName(), bytes);
        }
    }

    /** Short inputs run faster, so only the first lines of each kind stay. A line starts with its kind. */
    private static void addSiteLog(Path file) throws IOException {
        Map<String, Integer> counts = new HashMap<>();
        StringBuilder digest = new StringBuilder();
        for (String line : Files.readAllLines(file)) {
            if (counts.merge(line.split(",", 2)[0], 1, Integer::sum) <= LINES_PER_EVENT) {
                digest.append(line).append('\n');
            }
        }
        write("site_log", file.getFileName().toString(), digest.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** No compiler for Java 17 emits jsr. */
    private static byte[] classWithSubroutines() throws IOException {
        final byte jsr = (byte) 0xA8;
        final byte ret = (byte) 0xA9;
        final byte aload0 = 0x2A;
        final byte astore0 = 0x4B;
        final byte astore1 = 0x4C;
        final byte astore2 = 0x4D;
        final byte areturn = (byte) 0xB0;
        final byte athrow = (byte) 0xBF;
        byte[] code = {
            jsr, 0, 11, aload0, areturn,
            astore0, jsr, 0, 5, aload0, athrow,
            astore1, jsr, 0, 5, ret, 1,
            astore2, 0, 0, 0, 0, ret, 2,
        };
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream file = new DataOutputStream(bytes);
        List<String> texts = List.of("T", "java/lang/Object", "m", "(LT;)LT;", "Code");
        writeShorts(file, 0xCAFE, 0xBABE, 0, INFERRED_VERSION, texts.size() + 3);
        for (String text : texts) {
            file.write(1);
            file.writeUTF(text);
        }
        // The two classes, and the header of a class without interfaces and fields.
        file.write(new byte[] {7, 0, 1, 7, 0, 2});
        writeShorts(file, 0, 6, 7, 0, 0);
        // One static method, its code, and one handler.
        writeShorts(file, 1, 8, 3, 4, 1);
        writeShorts(file, 5, 0, code.length + 20, 4, 4, 0, code.length);
        file.write(code);
        writeShorts(file, 1, 0, 4, 5, 0);
        // Neither the code nor the class has attributes.
        writeShorts(file, 0, 0);
        return bytes.toByteArray();
    }

    private static void writeShorts(DataOutputStream file, int... values) throws IOException {
        for (int value : values) {
            file.writeShort(value);
        }
    }

    private static byte[] jar(String prefix, byte[] contents) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(prefix.getBytes(StandardCharsets.US_ASCII));
        CRC32 checksum = new CRC32();
        checksum.update(contents);
        ZipEntry stored = new ZipEntry("Hello.class");
        stored.setMethod(ZipEntry.STORED);
        stored.setSize(contents.length);
        stored.setCrc(checksum.getValue());
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.setComment(prefix);
            for (ZipEntry entry : List.of(stored, new ZipEntry("Quitter.class"))) {
                jar.putNextEntry(entry);
                jar.write(contents);
            }
        }
        return bytes.toByteArray();
    }

    /** Its one resource is /m/p/Hello.class. The layout is in runtime/classfile/module_image.cpp. */
    private static byte[] image(int redirect, byte[] contents) {
        byte[] strings = "\0m\0p\0Hello\0class\0".getBytes(StandardCharsets.US_ASCII);
        // The module, the folder, the name and the extension are among the strings; then the size, in two bytes.
        byte[] location = {
            1 << 3, 1, 2 << 3, 3, 3 << 3, 5, 4 << 3, 11,
            7 << 3 | 1, (byte) (contents.length >> 8), (byte) contents.length, 0,
        };
        int[] headerAndTable = {0xCAFEDADA, 0x1_0000, 0, 1, 1, location.length, strings.length, redirect, 0};
        int size = headerAndTable.length * Integer.BYTES + location.length + strings.length + contents.length;
        ByteBuffer image = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        for (int word : headerAndTable) {
            image.putInt(word);
        }
        return image.put(location).put(strings).put(contents).array();
    }
}
