package linker;

/** Classes whose layout and flags the linker's tests look at. */
public class Shapes {
  static class Tail {
    byte first;
  }

  static class Filler extends Tail {
    long wide;
    int number;
    Object link;
    short narrow;
    boolean flag;
  }

  static class Statics {
    static byte small;
    static Object one;
    static final long LARGE = 0x1122334455667788L;
    static final String TEXT = "constant text";
    static final char LETTER = 'q';
    static int[] two;
  }

  @SuppressWarnings("deprecation")
  static class Finalized {
    static int count;

    @Override
    protected void finalize() {
      count++;
    }
  }

  static class InheritsFinalizer extends Finalized {}

  @SuppressWarnings("deprecation")
  static class EmptiesFinalizer extends Finalized {
    @Override
    protected void finalize() {}
  }

  static class Weak extends java.lang.ref.WeakReference<Object> {
    Object referent;

    Weak() {
      super(null);
    }
  }

  static class Broken {
    static int value = fail();

    static int fail() {
      throw new IllegalStateException("no value");
    }
  }

  static class Unloaded {
    static int value = 7;
  }

  static int readUnloaded() {
    return Unloaded.value;
  }

  static ClassLoader newLoader() {
    return new ClassLoader("sketches", null) {};
  }
}
