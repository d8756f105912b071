import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Uses what short programs commonly use, so that a start-up snapshot can hold those classes ready-built. A second run,
 * from its source, brings in the compiler. Nothing that it computes gets into the snapshot.
 */
public final class Training {
    private enum Size { SMALL, LARGE }

    private sealed interface Item permits Word, Gap {}

    private record Word(String text, int length) implements Item {}

    private record Gap() implements Item {}

    private static final List<String> WORDS = List.of("the", "quick", "brown", "fox", "jumps", "over", "the", "dog");

    public static void main(String[] args) throws Exception {
        List<Callable<Object>> lessons = List.of(Training::collections, Training::maps, Training::streams,
            Training::text, Training::patterns, Training::numbers, Training::time, Training::files, Training::threads,
            Training::reflection, Training::exceptions);
        for (Callable<Object> lesson : lessons) {
            System.out.println(lesson.call());
        }
    }

    private static Object collections() {
        List<Collection<String>> all = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(),
            new PriorityQueue<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>());
        for (Collection<String> collection : all) {
            collection.addAll(WORDS);
            collection.remove("fox");
            collection.removeIf(String::isEmpty);
        }
        List<String> sorted = new ArrayList<>(WORDS);
        Collections.shuffle(sorted, new Random(1));
        Collections.sort(sorted);
        sorted.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        int[] numbers = new Random(1).ints(100).toArray();
        Arrays.sort(numbers);
        return List.of(all, sorted.subList(1, 3), Arrays.toString(numbers), EnumSet.allOf(Size.class), new BitSet(8));
    }

    private static Object maps() {
        List<Map<String, Integer>> all =
            List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
        for (Map<String, Integer> map : all) {
            WORDS.forEach(word -> map.merge(word, 1, Integer::sum));
            map.computeIfAbsent("cat", String::length);
            map.entrySet().removeIf(entry -> entry.getValue() > map.getOrDefault("dog", 0));
        }
        return List.of(all, new EnumMap<>(Map.of(Size.SMALL, 1)), Collections.unmodifiableMap(all.get(0)));
    }

    private static Object streams() {
        return List.of(
            WORDS.stream().filter(word -> word.length() > 3).map(String::toUpperCase).distinct().sorted().toList(),
            WORDS.stream().skip(1).limit(5).collect(Collectors.joining(", ")),
            WORDS.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())),
            WORDS.stream().collect(Collectors.toMap(Function.identity(), String::length, Integer::sum)),
            WORDS.stream().flatMap(word -> word.chars().boxed()).collect(Collectors.toSet()),
            WORDS.stream().mapToInt(String::length).summaryStatistics(),
            WORDS.stream().mapToDouble(String::length).average(),
            WORDS.stream().anyMatch(String::isBlank),
            IntStream.range(0, 10).mapToObj(Integer::toString).collect(Collectors.toList()),
            IntStream.rangeClosed(1, 10).asLongStream().map(number -> number * number).sum(),
            Stream.of(1, 2, 3).reduce(Integer::max).flatMap(Optional::of).orElseThrow(),
            WORDS.stream().findFirst());
    }

    private static Object text() {
        Item item = new Word("word", 4);
        String description = item instanceof Word word ? word.text() + ": " + word.length() : "a gap";
        String size = switch (description) {
            case "" -> Size.SMALL.name();
            default -> Size.valueOf("LARGE").toString();
        };
        System.out.printf("%s %5d %,d %08.3f %x %b %c%n", size, 1, 1_000_000L, Math.PI, 255, true, 'c');
        Scanner scanner = new Scanner("12 monkeys");
        return List.of(item, item.hashCode(), item.equals(new Gap()), scanner.nextInt(), scanner.next(),
            String.join("-", description.strip().toLowerCase().split(" ")).repeat(2).replace("o", "0").lines().count());
    }

    private static Object patterns() {
        Matcher matcher = Pattern.compile("^(\\w+)@(?<host>[a-z.]+?)(:\\d{1,5})?\\b|\\s*$").matcher("me@example.org:80");
        return List.of(matcher.find(), matcher.group("host"), matcher.matches(), "a  b".replaceAll("\\s+", " "));
    }

    private static Object numbers() {
        return List.of(BigInteger.TEN.pow(30).add(BigInteger.ONE), new BigDecimal("1.25").multiply(BigDecimal.TEN),
            Double.parseDouble("1.5e3") / 7, Long.parseLong("12"), Math.pow(Math.random(), 2), 0.1f);
    }

    private static Object time() {
        return List.of(Duration.between(Instant.now(), Instant.now()),
            LocalDateTime.now().format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")));
    }

    private static Object files() throws IOException {
        Path folder = Files.createTempDirectory("training");
        Path text = Files.write(folder.resolve("words.txt"), WORDS);
        Path jar = folder.resolve("words.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
            out.putNextEntry(new JarEntry("words.txt"));
            out.write(Files.readAllBytes(text));
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
            BufferedReader reader = Files.newBufferedReader(text); Stream<Path> listing = Files.list(folder)) {
            return List.of(loader.getResourceAsStream("words.txt").readAllBytes().length, reader.readLine(),
                Files.readString(text), listing.count());
        } finally {
            for (Path path : List.of(text, jar, folder)) {
                Files.delete(path);
            }
        }
    }

    private static Object threads() throws Exception {
        AtomicLong count = new AtomicLong();
        Thread thread = new Thread(count::incrementAndGet);
        thread.start();
        thread.join();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(count::incrementAndGet).get();
        CompletableFuture.supplyAsync(count::get, pool).thenApply(String::valueOf).join();
        pool.shutdown();
        return List.of(pool.awaitTermination(1, TimeUnit.MINUTES), ThreadLocal.withInitial(count::get).get());
    }

    private static Object reflection() throws ReflectiveOperationException {
        Object proxy = Proxy.newProxyInstance(Training.class.getClassLoader(), new Class<?>[] {Callable.class},
            (self, method, arguments) -> method.getName());
        return List.of(Callable.class.getMethod("call").invoke(proxy), Word.class.getDeclaredFields().length,
            List.of(Callable.class.getAnnotations()), StringBuilder.class.getConstructor().newInstance());
    }

    private static Object exceptions() {
        StringWriter trace = new StringWriter();
        try {
            Integer.parseInt("one");
        } catch (NumberFormatException failure) {
            new IllegalStateException(failure).printStackTrace(new PrintWriter(trace));
        }
        return trace;
    }
}
