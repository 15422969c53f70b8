package dev.waybill.cli.options;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Reads {@code key=value} settings from flags and files. No message repeats a setting, since it may be a secret. */
public final class Settings {
    private static final int LARGEST_MIB = 16;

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
        return load(file, ISO_8859_1);
    }

    static Map<String, String> load(Path file, Charset unlessMarked) {
        Properties loaded = new Properties();
        try {
            loaded.load(new StringReader(text(file, unlessMarked)));
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException("cannot read the settings in " + file, e);
        }
        Map<String, String> settings = new LinkedHashMap<>();
        loaded.stringPropertyNames().forEach(key -> settings.put(key, loaded.getProperty(key)));
        return settings;
    }

    /** Loads a kcat configuration file: {@code key=value} lines and {@code #} comments. A backslash is data. */
    static Map<String, String> loadKcat(Path file) {
        List<String> lines;
        try {
            lines = text(file, UTF_8).lines().map(String::strip).toList();
        } catch (IOException e) {
            throw new UsageException("cannot read the settings in " + file, e);
        }
        Map<String, String> settings = new LinkedHashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (!line.isEmpty() && !line.startsWith("#")) {
                int equals = line.indexOf('=');
                if (equals < 1) {
                    throw new UsageException("line " + (i + 1) + " of " + file + " is not KEY=VALUE or a # comment");
                }
                settings.put(
                        line.substring(0, equals).strip(),
                        line.substring(equals + 1).strip());
            }
        }
        return settings;
    }

    private static String text(Path file, Charset unlessMarked) throws IOException {
        try (var in = new PushbackInputStream(Files.newInputStream(file), ByteOrderMark.LONGEST)) {
            Charset charset = ByteOrderMark.skip(in).orElse(unlessMarked);
            byte[] bytes = in.readNBytes(LARGEST_MIB << 20);
            if (in.read() >= 0) {
                throw new IOException("a file of settings may be " + LARGEST_MIB + " MiB at most");
            }
            return new String(bytes, charset);
        }
    }
}
