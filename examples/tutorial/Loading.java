/** A class is loaded, linked and initialised as late as possible. */
public class Loading {
    public static void main(String[] args) {
        System.out.println("a constant: " + Settings.LIMIT);
        System.out.println("an array: " + new Settings[3].length);
        int level = Settings.level;
        System.out.println("a field: " + level);

        System.out.println("String: " + loaderOf(String.class));
        System.out.println("java.sql.Date: " + loaderOf(java.sql.Date.class));
        System.out.println("Settings: " + loaderOf(Settings.class));
    }

    static String loaderOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null ? "bootstrap" : loader.getName();
    }
}

class Settings {
    static final int LIMIT = 10;
    static int level = 3;
}
