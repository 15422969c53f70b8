package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** A Jazzer target: any input is refused in one printable line, or gives bytes that the format's library reads. */
public final class RecordEncoderFuzzer {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private interface Decoder {
        void read(byte[] data) throws IOException;
    }

    private static final Map<RecordEncoder, Decoder> FORMATS = new LinkedHashMap<>();

    private RecordEncoderFuzzer() {}

    public static void fuzzerInitialize() throws Exception {
        Schema.Parser parser = new Schema.Parser();
        parser.parse(ConfirmedRecord.FOLDER.resolve("Money.avsc").toFile());
        GenericDatumReader<Object> avro = new GenericDatumReader<>(
                parser.parse(ConfirmedRecord.FOLDER.resolve("order.avsc").toFile()));
        FORMATS.put(open("order.avsc"), data -> {
            BinaryDecoder in = DecoderFactory.get().binaryDecoder(data, null);
            avro.read(null, in);
            assertThat(in.isEnd()).isTrue();
        });
        FORMATS.put(
                open("order.proto"),
                data -> assertThat(UnknownFieldSet.parseFrom(Arrays.copyOfRange(data, 1, data.length))
                                .getSerializedSize())
                        .isEqualTo(data.length - 1));
        FORMATS.put(
                open("order.json"),
                data -> assertThat(ConfirmedRecord.JSON.readTree(data).has("id"))
                        .isTrue());
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        for (Map.Entry<RecordEncoder, Decoder> format : FORMATS.entrySet()) {
            for (boolean cells : List.of(false, true)) {
                try {
                    byte[] record = cells
                            ? format.getKey().encodeCells(input, 0, input.length)
                            : format.getKey().encodeJson(input, 0, input.length);
                    if (record != null) {
                        format.getValue().read(Encoders.data(record));
                    }
                } catch (BadRecord e) {
                    assertThat(e.getMessage()).doesNotContainPattern(CONTROL);
                }
            }
        }
    }

    private static RecordEncoder open(String file) throws SchemaException {
        return Encoders.encoder(SchemaChoice.file(ConfirmedRecord.FOLDER.resolve(file)));
    }
}
