package dev.waybill.cli.produce;

import dev.waybill.cli.options.Settings;
import dev.waybill.cli.produce.format.ConsoleSyntax;
import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The console producer's flags for reading lines: reader properties, and a reader of one's own. */
final class ReaderOptions {
    private static final List<String> USUAL_READERS =
            List.of("org.apache.kafka.tools.LineMessageReader", "kafka.tools.ConsoleProducer$LineMessageReader");

    @Option(
            names = {"--reader-property", "--property"},
            paramLabel = "KEY=VALUE",
            description = "As in Kafka's console producer, such as parse.key=true.")
    private List<String> flags = new ArrayList<>();

    @Option(names = "--reader-config", paramLabel = "FILE", description = "A file of reader properties.")
    private @Nullable Path file;

    @Option(names = "--line-reader", paramLabel = "CLASS", description = "A RecordReader of your own, on CLASSPATH.")
    private @Nullable String lineReader;

    /** The class of the user's own reader, if there is one. */
    @Nullable
    String plugin() {
        return lineReader == null || USUAL_READERS.contains(lineReader) ? null : lineReader;
    }

    /** A fresh, changeable map of the file's properties, overridden by the flags'. */
    Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>();
        if (file != null) {
            properties.putAll(Settings.load(file));
        }
        properties.putAll(Settings.parse("--reader-property", flags));
        return properties;
    }

    /** A property without effect is a usage error as a flag, and gets a warning in a file, which consumers may share. */
    ConsoleSyntax syntax(Map<String, String> properties, Consumer<String> notices) {
        Set<String> fromFlags = Settings.parse("--reader-property", flags).keySet();
        for (String name : properties.keySet()) {
            String problem = problemWith(name, properties);
            if (problem != null && fromFlags.contains(name)) {
                throw new UsageException(problem);
            } else if (problem != null) {
                notices.accept(problem);
            }
        }
        return new ConsoleSyntax(properties);
    }

    private static @Nullable String problemWith(String name, Map<String, String> properties) {
        if (!ConsoleSyntax.PROPERTIES.contains(name)) {
            return name + " is not a reader property and has no effect; producer settings go after -X";
        }
        return name.equals("key.separator") && !properties.containsKey("parse.key")
                ? "key.separator has no effect without parse.key=true"
                : null;
    }
}
