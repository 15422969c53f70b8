package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The fields of a structured record that become its key, its timestamp and its headers. */
public final class RecordFields {
    private final List<FieldPath> paths = new ArrayList<>();
    private final List<byte[]> headerNames = new ArrayList<>();
    private final boolean hasKey;
    private final @Nullable Timestamps timestamps;

    /** Each header is {@code FIELD} or {@code NAME=FIELD}. Times without an offset are in {@code zone}. */
    public RecordFields(
            @Nullable String key,
            @Nullable String timestamp,
            List<String> headers,
            @Nullable ZoneId zone,
            Consumer<String> notices) {
        hasKey = key != null;
        if (key != null) {
            paths.add(FieldPath.of("--key-field", "the key", key));
        }
        timestamps = timestamp == null ? null : new Timestamps(zone, notices);
        if (timestamp != null) {
            paths.add(FieldPath.of("--timestamp-field", "the timestamp", timestamp));
        }
        for (String header : headers) {
            int equals = header.startsWith("/") ? -1 : header.indexOf('=');
            FieldPath path = FieldPath.of("--header-field", "a header", header.substring(equals + 1));
            paths.add(path);
            headerNames.add((equals < 0 ? path.name() : header.substring(0, equals)).getBytes(UTF_8));
        }
    }

    /** The fields that are wanted. */
    public List<FieldPath> paths() {
        return paths;
    }

    /** Fills in an entry from the text of each of the {@link #paths}, in their order. */
    public void apply(List<@Nullable String> texts, TextCodec codec, Entry entry) throws BadLine {
        int next = 0;
        if (hasKey) {
            entry.key.set(bytes(texts.get(next++), codec));
        }
        if (timestamps != null) {
            entry.timestamp = timestamps.parse(texts.get(next++), entry.id);
        }
        for (byte[] name : headerNames) {
            entry.headers.add(new Entry.Field(name, bytes(texts.get(next++), codec)));
        }
    }

    private static byte @Nullable [] bytes(@Nullable String text, TextCodec codec) throws BadLine {
        return text == null ? null : codec.encode(text);
    }
}
