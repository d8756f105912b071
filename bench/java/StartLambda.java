import java.util.function.IntFunction;

/** A start that brings up java.lang.invoke, for one lambda and one string concatenation. */
public final class StartLambda {
    private StartLambda() {}

    public static void main(String[] args) {
        IntFunction<String> greeting = count -> "Hello with " + count + " arguments";
        System.out.println(greeting.apply(args.length));
    }
}
