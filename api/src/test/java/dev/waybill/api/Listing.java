package dev.waybill.api;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** What users of a module can link against: its public types outside {@code internal}, as javap shows them. */
final class Listing {
    /** Lambdas, anonymous classes and the like, which Scala's compiler makes public. */
    private static final Pattern COMPILERS_OWN =
            Pattern.compile("\\$anon|\\$\\d|\\$\\$|\\$deserializeLambda|static \\{}");

    private Listing() {}

    static String of(Path classes) throws IOException {
        Map<String, String> types = new TreeMap<>();
        for (String name : classNames(classes)) {
            int dollar = name.replaceFirst("\\$$", "").lastIndexOf('$');
            String outer = dollar < 0 ? null : name.substring(0, dollar);
            List<String> lines = javap(classes, name);
            if (lines.get(0).startsWith("public ") && (outer == null || types.containsKey(outer))) {
                types.put(name, inFixedOrder(lines));
            }
        }
        return String.join("\n", types.values());
    }

    /** Sorted, so an outer class comes before those nested in it. */
    private static List<String> classNames(Path classes) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            return files.map(file -> classes.relativize(file).toString())
                    .filter(file -> file.endsWith(".class"))
                    .map(file -> file.replaceFirst("\\.class$", "").replace(File.separatorChar, '.'))
                    .filter(name -> !name.contains(".internal.")
                            && !COMPILERS_OWN.matcher(name).find())
                    .sorted()
                    .toList();
        }
    }

    private static List<String> javap(Path classes, String name) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        ToolProvider javap = ToolProvider.findFirst("javap").orElseThrow();
        if (javap.run(out, out, "-protected", "-constants", "-cp", classes.toString(), name) != 0) {
            throw new IllegalStateException(text.toString());
        }
        return text.toString()
                .lines()
                .filter(line -> !line.startsWith("Compiled from"))
                .toList();
    }

    /** Moving a member within its file changes no API, and javap's spacing after commas differs between JDKs. */
    private static String inFixedOrder(List<String> lines) {
        String members = lines.subList(1, lines.size() - 1).stream()
                .filter(member -> !COMPILERS_OWN.matcher(member).find())
                .sorted()
                .map(member -> member + "\n")
                .collect(joining());
        return (lines.get(0) + "\n" + members + "}\n").replaceAll(", ?", ", ");
    }
}
