package tooling;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Usage: Packer (JAR (NAME:VALUE | CLASS_FILE)...)... Makes jars of manifest attributes and of its own classes. */
public class Packer {
    public static void main(String[] args) throws Exception {
        for (int next = 0; next < args.length; ) {
            Path jar = Path.of(args[next++]);
            Manifest manifest = new Manifest();
            manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
            for (; next < args.length && args[next].contains(":"); next++) {
                String[] attribute = args[next].split(":");
                manifest.getMainAttributes().putValue(attribute[0], attribute[1]);
            }
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                for (; next < args.length && args[next].endsWith(".class"); next++) {
                    out.putNextEntry(new JarEntry(args[next]));
                    try (InputStream bytes = ClassLoader.getSystemResourceAsStream(args[next])) {
                        bytes.transferTo(out);
                    }
                }
            }
        }
    }
}
