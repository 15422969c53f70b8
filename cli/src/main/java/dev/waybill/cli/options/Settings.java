package dev.waybill.cli.options;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Reads {@code key=value} settings from flags and files. No message repeats a setting, since it may be a secret. */
public final class Settings {
    private Settings() {}

    /** Splits each pair at its first {@code =}; of two with the same key, the later wins. */
    public static Map<String, String> parse(String flag, List<String> pairs) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new UsageException(flag + " takes KEY=VALUE, with no space around the '='");
            }
            settings.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
        }
        return settings;
    }

    /** Loads a properties file: as ISO-8859-1, like Kafka's tools, unless it starts with a byte-order mark. */
    public static Map<String, String> load(Path file) {
        Properties loaded = new Properties();
        try (var in = new PushbackInputStream(Files.newInputStream(file), ByteOrderMark.LONGEST)) {
            loaded.load(new InputStreamReader(in, ByteOrderMark.skip(in).orElse(ISO_8859_1)));
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException("cannot read the settings in " + file, e);
        }
        Map<String, String> settings = new LinkedHashMap<>();
        loaded.stringPropertyNames().forEach(key -> settings.put(key, loaded.getProperty(key)));
        return settings;
    }
}
