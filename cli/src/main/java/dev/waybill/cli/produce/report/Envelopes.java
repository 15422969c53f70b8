package dev.waybill.cli.produce.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Slice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes records as the envelopes that {@code --format jsonl} reads: text as text, anything else in Base64. */
public final class Envelopes {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private Envelopes() {}

    /** One envelope, on one line. */
    public static String toJson(Entry entry) {
        return toJson(entry, null);
    }

    /** The same, with the reason why the record failed, if there is one. */
    public static String toJson(Entry entry, @Nullable String error) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = generator(bytes)) {
            json.writeStartObject();
            if (error != null) {
                json.writeStringField("error", error);
            }
            writeRecord(entry, json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    /** Whether the stream starts with a whole JSON object. It is left open. */
    static boolean isWhole(InputStream in) throws IOException {
        try (JsonParser json = JSON.createParser(in)) {
            json.nextToken();
            return json.skipChildren().currentToken() == JsonToken.END_OBJECT;
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    static JsonGenerator generator(OutputStream out) throws IOException {
        return JSON.createGenerator(out);
    }

    static void writeRecord(Entry entry, JsonGenerator json) throws IOException {
        if (entry.topic != null) {
            json.writeStringField("topic", entry.topic);
        }
        if (entry.partition != Entry.UNSET) {
            json.writeNumberField("partition", entry.partition);
        }
        if (entry.timestamp != Entry.UNSET) {
            json.writeNumberField("timestamp", entry.timestamp);
        }
        if (!entry.headers.isEmpty()) {
            writeHeaders(entry, json);
        }
        writeBytes("key", entry.key, json);
        writeBytes("value", entry.value, json);
    }

    private static void writeHeaders(Entry entry, JsonGenerator json) throws IOException {
        Slice value = new Slice();
        json.writeArrayFieldStart("headers");
        for (Entry.Field header : entry.headers) {
            json.writeStartObject();
            json.writeStringField("key", new String(header.name, UTF_8));
            value.set(header.value);
            writeBytes("value", value, json);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeBytes(String name, Slice bytes, JsonGenerator json) throws IOException {
        if (bytes.isNull()) {
            json.writeNullField(name);
        } else if (bytes.isText()) {
            json.writeFieldName(name);
            json.writeUTF8String(bytes.array(), bytes.start(), bytes.length());
        } else {
            writeBase64(name, bytes, json);
        }
    }

    static void writeBase64(String name, Slice bytes, JsonGenerator json) throws IOException {
        json.writeFieldName(name + "_base64");
        json.writeBinary(bytes.array(), bytes.start(), bytes.length());
    }
}
