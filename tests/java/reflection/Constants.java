package reflection;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.TreeSet;

/** Puts each question of jdk.internal.reflect.ConstantPool to every entry of a small class, and prints the answers. */
public class Constants {
    static class Sample {
        static Object[] values() {
            return new Object[] {100_000, 1L << 40, 2.5f, 0.125, "text", System.out};
        }
    }

    static TreeSet<String> answers(Object pool, String question) throws ReflectiveOperationException {
        Method method = pool.getClass().getMethod(question, int.class);
        int size = (int) pool.getClass().getMethod("getSize").invoke(pool);
        TreeSet<String> answers = new TreeSet<>();
        for (int index = 0; index <= size; index++) {
            try {
                answers.add(Arrays.deepToString(new Object[] {method.invoke(pool, index)}));
            } catch (InvocationTargetException e) {
                if (!(e.getCause() instanceof IllegalArgumentException)) {
                    throw e;
                }
            }
        }
        return answers;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Sample.values();
        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        Object pool = getPool.invoke(Sample.class);
        for (String question : new String[] {"Int", "Long", "Float", "Double", "String", "Field"}) {
            System.out.println(answers(pool, "get" + question + "At"));
        }
        for (String question : new String[] {"Class", "Method", "MemberRefInfo", "NameAndTypeRefInfo"}) {
            TreeSet<String> answers = answers(pool, "get" + question + "At");
            System.out.println(answers.size() + " from " + answers.first());
        }
    }
}
