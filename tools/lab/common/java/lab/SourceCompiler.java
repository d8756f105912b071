package lab;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles one file by the rules of {@code java Main.java}, which javac's command line cannot do: the file may have any
 * name and a {@code #!} line, and its first class is the main one.
 *
 * <p>Usage: {@code SourceCompiler SOURCE OUTPUT_FOLDER FILE_FOR_MAIN_CLASS CLASS_PATH [JAVAC_OPTION...]}
 */
public final class SourceCompiler implements TaskListener {
    private static final int FIRST_OPTION = 4;

    private String mainClass;

    private SourceCompiler() {}

    public static void main(String[] args) throws IOException {
        Path source = Path.of(args[0]);
        if (!Files.isRegularFile(source) || !Files.isReadable(source)) {
            fail("There is no such file to read.");
        }
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xlint:-options", "-sourcepath", ""));
        options.addAll(List.of("-d", args[1], "-cp", expandWildcards(args[3])));
        options.addAll(List.of(args).subList(FIRST_OPTION, args.length));

        List<JavaFileObject> files = List.of(new AnyName(source));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, options, null, files);
        SourceCompiler listener = new SourceCompiler();
        task.addTaskListener(listener);
        if (!task.call()) {
            System.exit(1);
        }
        if (listener.mainClass == null) {
            fail("It declares no class.");
        }
        Files.writeString(Path.of(args[2]), listener.mainClass);
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() != TaskEvent.Kind.PARSE) {
            return;
        }
        CompilationUnitTree unit = event.getCompilationUnit();
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        for (var declaration : unit.getTypeDecls()) {
            if (mainClass == null && declaration instanceof ClassTree type) {
                mainClass = prefix + type.getSimpleName();
            }
        }
    }

    private static void fail(String reason) {
        System.err.println(reason);
        System.exit(1);
    }

    /** The launchers do this, and the compiler's API does not. */
    private static String expandWildcards(String classPath) throws IOException {
        List<String> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            Path path = Path.of(entry).toAbsolutePath();
            if (path.endsWith("*") && Files.isDirectory(path.getParent())) {
                try (Stream<Path> files = Files.list(path.getParent())) {
                    files.map(Path::toString).filter(name -> name.matches(".*\\.(jar|JAR)")).forEach(entries::add);
                }
            } else {
                entries.add(entry);
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    private static final class AnyName extends SimpleJavaFileObject {
        private final Path path;

        AnyName(Path path) {
            super(path.toUri(), Kind.SOURCE);
            this.path = path;
        }

        @Override
        public String getName() {
            return path.toString();
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.equals("module-info");
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            String text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
            return text.replaceFirst("^\\uFEFF?(#!.*)?", "");
        }
    }
}
