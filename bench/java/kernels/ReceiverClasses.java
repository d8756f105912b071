package kernels;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Defines any number of subclasses of {@link Receiver} that implement {@code Operation}. No two have the same body, so
 * a compiler cannot merge them, and all have the same cost: {@code return value + (step ^ 3)} and its like.
 */
final class ReceiverClasses {
    private static final int ALOAD_0 = 0x2a;
    private static final int ILOAD_1 = 0x1b;
    private static final int SIPUSH = 0x11;
    private static final int IADD = 0x60;
    private static final int ISUB = 0x64;
    private static final int IOR = 0x80;
    private static final int IXOR = 0x82;
    private static final int IRETURN = 0xac;
    private static final int RETURN = 0xb1;
    private static final int GETFIELD = 0xb4;
    private static final int INVOKESPECIAL = 0xb7;

    private static final int[] OUTER_OPERATORS = {IADD, IXOR, ISUB};
    private static final int[] INNER_OPERATORS = {IXOR, IADD, IOR, ISUB};
    private static final int STEP_FACTOR = 0x9e3779b9;
    private static final String RECEIVER = "kernels/Receiver";

    private static final Map<String, Class<?>> DEFINED = new HashMap<>();

    private final List<String> interfaces = new ArrayList<>();

    /**
     * Puts other interfaces in front of {@code Operation}. HotSpot orders an itable as the class file does, and Shunt
     * by time of loading, so this must run before anything loads {@code Operation}.
     */
    ReceiverClasses(int position) throws ReflectiveOperationException {
        for (int i = 1; i < position; i++) {
            ClassFile file = ClassFile.ofInterface(join("kernels/Spacer", i));
            // HotSpot leaves an interface without methods out of the itable.
            file.addAbstractMethod("apply", "(I)I");
            define(file);
            interfaces.add(file.name);
        }
        interfaces.add("kernels/Operation");
    }

    /** One instance of each class, from the one with the number {@code first}. */
    Receiver[] instances(int first, int count) throws ReflectiveOperationException {
        Receiver[] instances = new Receiver[count];
        for (int i = 0; i < count; i++) {
            instances[i] = (Receiver) define(receiverClass(first + i)).getConstructor().newInstance();
            instances[i].step = (first + i + 1) * STEP_FACTOR;
        }
        return instances;
    }

    private ClassFile receiverClass(int number) {
        String name = join(join(RECEIVER, number).concat("At"), interfaces.size());
        ClassFile file = ClassFile.ofClass(name, RECEIVER, interfaces);
        int superConstructor = file.methodReference(RECEIVER, "<init>", "()V");
        file.addMethod("<init>", "()V", ALOAD_0, INVOKESPECIAL, 0, superConstructor, RETURN);

        int step = file.fieldReference(RECEIVER, "step", "I");
        int constant = 2 * number + 3;
        int inner = INNER_OPERATORS[number % INNER_OPERATORS.length];
        int outer = OUTER_OPERATORS[number % OUTER_OPERATORS.length];
        file.addMethod("apply", "(I)I",
                ILOAD_1, ALOAD_0, GETFIELD, 0, step, SIPUSH, constant >> Byte.SIZE, constant, inner, outer, IRETURN);
        return file;
    }

    /** A {@code +} would bring up java.lang.invoke, and keep the compilers busy with it. */
    private static String join(String prefix, int number) {
        return prefix.concat(Integer.toString(number));
    }

    private static synchronized Class<?> define(ClassFile file) throws IllegalAccessException {
        if (!DEFINED.containsKey(file.name)) {
            DEFINED.put(file.name, MethodHandles.lookup().defineClass(file.toBytes()));
        }
        return DEFINED.get(file.name);
    }
}
