package dev.waybill.internal.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The spool that the first release of the format wrote. Its files never change: every later release must open them. */
final class Version1 {
    static final String SEALED = "000000000000-bb1ad573.segment";
    static final String TORN = "000000000001-bb2c7239.segment";

    private static final Map<String, byte[]> FILES = load();

    private Version1() {}

    /** Copies of the files, by name. */
    static Map<String, byte[]> files() {
        Map<String, byte[]> copies = new TreeMap<>();
        FILES.forEach((name, bytes) -> copies.put(name, bytes.clone()));
        return copies;
    }

    static void copyTo(Path folder) throws IOException {
        for (Map.Entry<String, byte[]> file : FILES.entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue());
        }
    }

    static String describe(ProducerRecord<byte[], byte[]> record) {
        String headers = Stream.of(record.headers().toArray())
                .map(header -> " " + header.key() + ":" + text(header.value()))
                .collect(Collectors.joining());
        return "%s-%s at %d %s=%s%s"
                .formatted(
                        record.topic(),
                        record.partition(),
                        record.timestamp() - 1_790_000_000_000L,
                        text(record.key()),
                        text(record.value()),
                        headers);
    }

    private static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private static Map<String, byte[]> load() {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> listed = Files.list(Path.of("src/test/spool-v1"))) {
            for (Path file : listed.toList()) {
                files.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return files;
    }
}
