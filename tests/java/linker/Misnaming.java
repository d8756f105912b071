package linker;

import java.io.IOException;
import java.io.InputStream;

/** Loaders that contradict themselves about a class's name. */
public class Misnaming {
  static class Subject {}

  private static final String NAME = Subject.class.getName();

  private static class Definer extends ClassLoader {
    Class<?> define(String name) {
      try (InputStream file = Misnaming.class.getResourceAsStream("Misnaming$Subject.class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  /** Defines a class of its own, and answers with that of its parent. */
  private static class TwoFaced extends Definer {
    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      if (name.equals(NAME)) {
        define(name);
      }
      return getParent().loadClass(name);
    }
  }

  private interface Attempt {
    Class<?> run() throws Exception;
  }

  private static void report(Attempt attempt) throws Exception {
    try {
      System.out.println(attempt.run());
    } catch (LinkageError e) {
      System.out.println(e.toString().replaceAll(" @\\p{XDigit}+", ""));
    }
  }

  public static void main(String[] args) throws Exception {
    report(() -> Class.forName(NAME, false, new TwoFaced()));
    report(() -> new Definer().define(""));
    report(() -> new Definer().define(null));
  }
}
