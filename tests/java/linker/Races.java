package linker;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that load and define the same classes at the same time. */
public class Races {
  static final int THREADS = 4;
  static final int ROUNDS = 50;
  static final String[] BOOT_CLASSES = {
    "java.util.concurrent.ConcurrentSkipListMap", "java.text.SimpleDateFormat", "java.util.Scanner",
    "java.util.logging.FileHandler", "[[[Ljava.math.BigDecimal;"
  };

  static class Contested {}

  static class ParallelLoader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    Class<?> define(byte[] file) {
      return defineClass(null, file, 0, file.length);
    }
  }

  interface Task {
    void run() throws Exception;
  }

  static void race(Task task) throws InterruptedException {
    CyclicBarrier start = new CyclicBarrier(THREADS);
    Thread[] threads = new Thread[THREADS];
    for (int i = 0; i < THREADS; i++) {
      threads[i] = new Thread(() -> {
        try {
          start.await();
          task.run();
        } catch (Exception e) {
          System.out.println(e);
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static void main(String[] args) throws Exception {
    Set<Class<?>> classes = ConcurrentHashMap.newKeySet();
    for (String name : BOOT_CLASSES) {
      race(() -> classes.add(Class.forName(name, true, null)));
    }
    System.out.println("boot classes: " + classes.size());

    byte[] file = Races.class.getResourceAsStream("Races$Contested.class").readAllBytes();
    AtomicInteger defined = new AtomicInteger();
    AtomicInteger refused = new AtomicInteger();
    for (int round = 0; round < ROUNDS; round++) {
      ParallelLoader loader = new ParallelLoader();
      race(() -> {
        try {
          loader.define(file);
          defined.incrementAndGet();
        } catch (LinkageError e) {
          refused.incrementAndGet();
        }
      });
    }
    System.out.println("defined: " + defined + ", refused: " + refused);
  }
}
