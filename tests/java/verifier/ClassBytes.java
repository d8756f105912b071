package verifier;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where the parts of a well-formed class file are. */
final class ClassBytes {
    static final int MAJOR_VERSION_OFFSET = 6;

    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int FIRST_DYNAMIC_TAG = 15;
    private static final int[] CONSTANT_SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4};
    private static final int HANDLER_SIZE = 8;

    record Span(int start, int length) {}

    final List<Span> instructions = new ArrayList<>();
    /** Frame sizes, exception tables and stack maps. */
    final List<Span> tables = new ArrayList<>();
    boolean needsVersion51;

    private final ByteBuffer bytes;
    private final Map<Integer, String> texts = new HashMap<>();

    ClassBytes(byte[] file) {
        bytes = ByteBuffer.wrap(file).position(MAJOR_VERSION_OFFSET + Short.BYTES);
        readConstants();
        // The flags, this class and its superclass; then the interfaces.
        take(3 * Short.BYTES);
        take(bytes.getChar() * Short.BYTES);
        readMembers();
        readMembers();
    }

    private Span take(int length) {
        Span span = new Span(bytes.position(), length);
        bytes.position(span.start + length);
        return span;
    }

    private void readConstants() {
        int count = bytes.getChar();
        for (int index = 1; index < count; index++) {
            int tag = bytes.get();
            Span body = take(tag == UTF8 ? bytes.getChar() : CONSTANT_SIZES[tag]);
            needsVersion51 |= tag >= FIRST_DYNAMIC_TAG;
            if (tag == UTF8) {
                texts.put(index, new String(bytes.array(), body.start, body.length, StandardCharsets.ISO_8859_1));
            } else if (tag == LONG || tag == DOUBLE) {
                index++;
            }
        }
    }

    private void readMembers() {
        for (int count = bytes.getChar(); count > 0; count--) {
            // The flags, the name and the descriptor.
            take(3 * Short.BYTES);
            readAttributes();
        }
    }

    private void readAttributes() {
        for (int count = bytes.getChar(); count > 0; count--) {
            String name = texts.get((int) bytes.getChar());
            int length = bytes.getInt();
            switch (name) {
                case "Code" -> readCode();
                case "StackMapTable" -> tables.add(take(length));
                default -> take(length);
            }
        }
    }

    private void readCode() {
        tables.add(take(2 * Short.BYTES));
        instructions.add(take(bytes.getInt()));
        Span handlers = take(bytes.getChar() * HANDLER_SIZE);
        if (handlers.length > 0) {
            tables.add(handlers);
        }
        readAttributes();
    }
}
