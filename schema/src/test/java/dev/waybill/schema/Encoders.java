package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/** Encoders without a registry. In the JSON given here, ' stands for ". */
final class Encoders {
    private Encoders() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static RecordEncoder encoder(String schema) throws SchemaException {
        return encoder(SchemaChoice.text(json(schema)));
    }

    static RecordEncoder encoder(SchemaChoice choice) throws SchemaException {
        return RecordEncoder.open(null, choice, "t-value", Registration.DRY_RUN);
    }

    /** The input lies in the middle of an array, as it does in a read buffer. */
    static byte[] encode(RecordEncoder encoder, String value) throws BadRecord {
        byte[] bytes = ("}}]" + json(value) + "9{").getBytes(UTF_8);
        return encoder.encodeJson(bytes, 3, bytes.length - 2);
    }

    static byte[] encodeRow(RecordEncoder encoder, String row) throws BadRecord {
        byte[] bytes = json(row).getBytes(UTF_8);
        return encoder.encodeCells(bytes, 0, bytes.length);
    }

    static byte[] encodeText(RecordEncoder encoder, String text) throws BadRecord {
        byte[] bytes = json(text).getBytes(UTF_8);
        return encoder.encodeText(bytes, 0, bytes.length);
    }

    /** What follows the magic byte and the id. */
    static byte[] data(byte[] record) {
        return Arrays.copyOfRange(record, 5, record.length);
    }

    static String hex(byte[] record) {
        return HexFormat.of().formatHex(data(record));
    }
}
