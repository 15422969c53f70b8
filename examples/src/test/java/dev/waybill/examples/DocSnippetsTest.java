package dev.waybill.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual's Java true, by requiring each snippet to be a run of whole lines of some module's source. */
class DocSnippetsTest {
    private static final Pattern SNIPPET = Pattern.compile("(?ms)^[ \\t]*```java\\b[^\\n]*\\n(.*?)^[ \\t]*```");

    @Test
    void everyJavaSnippetComesFromCompiledCode() throws IOException {
        List<String> strays = strays(Path.of("..").toAbsolutePath().normalize());

        assertThat(strays).withFailMessage("""
                        These ```java blocks occur in no .java file under a module's src/main/java or src/test/java:
                          %s
                        Put the code in a program under examples/ or in a test, run `mvn spotless:apply`, and copy \
                        consecutive whole lines from there. Indentation and blank lines may differ. Mark a block that \
                        is not meant to compile as ```text.""", String.join("\n  ", strays)).isEmpty();
    }

    @Test
    void aSnippetThatHasDriftedFromTheCodeIsFound(@TempDir Path root) throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("shop/src/main/java")).resolve("Shop.java"),
                "    open();\n\n    sell();\n    close();\n");
        Files.writeString(root.resolve("README.md"), "```java\r\nopen();\r\nsell();\r\n```\r\n");
        Files.writeString(
                Files.createDirectory(root.resolve("docs")).resolve("shop.md"),
                "# Shop\n```java\nopen();\nclose();\n```\n```java\npen();\n```\n");

        assertThat(strays(root)).containsExactly("shop.md, line 2", "shop.md, line 6");
    }

    private static List<String> strays(Path root) throws IOException {
        List<String> sources = new ArrayList<>();
        List<Path> modules = new ArrayList<>(children(root));
        modules.add(root.resolve("agent/frameworks/apps/opentelemetry"));
        modules.addAll(children(root.resolve("frameworks")));
        for (Path module : modules) {
            for (String folder : List.of("src/main/java", "src/test/java")) {
                for (Path source : files(module.resolve(folder), ".java")) {
                    sources.add(essence(Files.readString(source)));
                }
            }
        }
        List<Path> pages = new ArrayList<>(List.of(root.resolve("README.md")));
        pages.addAll(files(root.resolve("docs"), ".md"));

        List<String> strays = new ArrayList<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            for (Matcher block = SNIPPET.matcher(text); block.find(); ) {
                String snippet = essence(block.group(1));
                if (sources.stream().noneMatch(source -> source.contains(snippet))) {
                    strays.add(page.getFileName() + ", line "
                            + text.substring(0, block.start(1)).lines().count());
                }
            }
        }
        return strays;
    }

    private static String essence(String code) {
        return code.lines().map(String::strip).filter(line -> !line.isEmpty()).collect(joining("\n", "\n", "\n"));
    }

    private static List<Path> children(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        }
    }

    private static List<Path> files(Path folder, String ending) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}
