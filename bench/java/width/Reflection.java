package width;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** Core reflection, with members that are not constants. */
public final class Reflection {
    public static final class Account {
        public int balance;

        public Account(int balance) {
            this.balance = balance;
        }

        public int plus(int amount) {
            return balance + amount;
        }
    }

    private Reflection() {}

    public static Job invoke() throws ReflectiveOperationException {
        Method plus = Account.class.getMethod("plus", int.class);
        Account account = new Account(1000);
        return () -> (Integer) plus.invoke(account, 7);
    }

    public static Job construct() throws ReflectiveOperationException {
        Constructor<Account> constructor = Account.class.getConstructor(int.class);
        return () -> constructor.newInstance(7).balance;
    }

    public static Job field() throws ReflectiveOperationException {
        Field balance = Account.class.getField("balance");
        Account account = new Account(0);
        return () -> {
            balance.setInt(account, 7);
            return (Integer) balance.get(account);
        };
    }

    public static Job lookUp() {
        return () -> Class.forName("width.Reflection$Account").getMethod("plus", int.class).getParameterCount();
    }

    public static Job proxy() {
        IntUnaryOperator twice = (IntUnaryOperator) Proxy.newProxyInstance(Reflection.class.getClassLoader(),
                new Class<?>[] {IntUnaryOperator.class}, (proxy, method, arguments) -> 2 * (Integer) arguments[0]);
        return () -> twice.applyAsInt(7);
    }
}
