import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Counts primes by their last digit, with lambdas, streams and a thread for each core. */
public class Primes {
    static final int LIMIT = 300_000;

    static boolean isPrime(int number) {
        return IntStream.rangeClosed(2, (int) Math.sqrt(number)).noneMatch(divisor -> number % divisor == 0);
    }

    public static void main(String[] args) {
        Map<Integer, Long> counts = IntStream.range(2, LIMIT)
                .parallel()
                .filter(Primes::isPrime)
                .boxed()
                .collect(groupingBy(prime -> prime % 10, TreeMap::new, counting()));
        System.out.println("Primes below " + LIMIT + ", by last digit: " + counts);
    }
}
