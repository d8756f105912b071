package kernels;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a public class or interface with ASCII names, no fields, and public methods of straight-line code. */
final class ClassFile {
    private static final int MAGIC = 0xcafebabe;
    private static final int JAVA_17 = 61;
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int FIELD_REFERENCE = 9;
    private static final int METHOD_REFERENCE = 10;
    private static final int NAME_AND_TYPE = 12;
    private static final int MAX_STACK = 3;
    private static final int MAX_LOCALS = 2;

    final String name;

    private final int access;
    private final String superclass;
    private final List<String> interfaces;
    private final Bytes constants = new Bytes();
    private final Bytes methods = new Bytes();
    private int constantCount;
    private int methodCount;

    private ClassFile(int access, String name, String superclass, List<String> interfaces) {
        this.access = Modifier.PUBLIC | access;
        this.name = name;
        this.superclass = superclass;
        this.interfaces = interfaces;
    }

    static ClassFile ofClass(String name, String superclass, List<String> interfaces) {
        return new ClassFile(0, name, superclass, interfaces);
    }

    static ClassFile ofInterface(String name) {
        return new ClassFile(Modifier.INTERFACE | Modifier.ABSTRACT, name, "java/lang/Object", List.of());
    }

    int fieldReference(String holder, String member, String descriptor) {
        return constant(FIELD_REFERENCE, type(holder), constant(NAME_AND_TYPE, text(member), text(descriptor)));
    }

    int methodReference(String holder, String member, String descriptor) {
        return constant(METHOD_REFERENCE, type(holder), constant(NAME_AND_TYPE, text(member), text(descriptor)));
    }

    void addAbstractMethod(String method, String descriptor) {
        methodCount++;
        methods.u2(Modifier.PUBLIC | Modifier.ABSTRACT, text(method), text(descriptor), /* attributes */ 0);
    }

    /** Each element of {@code code} is a byte. */
    void addMethod(String method, String descriptor, int... code) {
        Bytes body = new Bytes().u2(MAX_STACK, MAX_LOCALS).u4(code.length).u1(code);
        body.u2(/* handlers */ 0, /* attributes */ 0);
        methodCount++;
        methods.u2(Modifier.PUBLIC, text(method), text(descriptor), /* attributes */ 1);
        methods.u2(text("Code")).u4(body.size()).append(body);
    }

    byte[] toBytes() {
        Bytes body = new Bytes().u2(access, type(name), type(superclass), interfaces.size());
        for (String implemented : interfaces) {
            body.u2(type(implemented));
        }
        body.u2(/* fields */ 0, methodCount).append(methods).u2(/* attributes */ 0);
        return new Bytes().u4(MAGIC).u4(JAVA_17).u2(constantCount + 1).append(constants).append(body).toByteArray();
    }

    private int type(String className) {
        return constant(CLASS, text(className));
    }

    private int text(String value) {
        constants.u1(UTF8).u2(value.length()).writeBytes(value.getBytes(StandardCharsets.US_ASCII));
        return ++constantCount;
    }

    private int constant(int tag, int... parts) {
        constants.u1(tag).u2(parts);
        return ++constantCount;
    }

    private static final class Bytes extends ByteArrayOutputStream {
        Bytes u1(int... values) {
            for (int value : values) {
                write(value);
            }
            return this;
        }

        Bytes u2(int... values) {
            for (int value : values) {
                u1(value >> Byte.SIZE, value);
            }
            return this;
        }

        Bytes u4(int value) {
            return u2(value >> Short.SIZE, value);
        }

        Bytes append(Bytes other) {
            writeBytes(other.toByteArray());
            return this;
        }
    }
}
