package linker;

/** Says which loader and module each named class has, or that the boot loader lacks it. */
public class Whereabouts {
  public static void main(String[] args) {
    for (String name : args) {
      try {
        Class<?> found = Class.forName(name, false, null);
        System.out.println(found.getPackage().getName() + " in " + found.getModule().getName());
      } catch (ClassNotFoundException e) {
        System.out.println("no " + name);
      }
    }
  }
}
