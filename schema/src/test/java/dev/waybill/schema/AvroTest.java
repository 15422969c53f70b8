package dev.waybill.schema;

import static dev.waybill.schema.Encoders.data;
import static dev.waybill.schema.Encoders.encode;
import static dev.waybill.schema.Encoders.encodeRow;
import static dev.waybill.schema.Encoders.encodeText;
import static dev.waybill.schema.Encoders.encoder;
import static dev.waybill.schema.Encoders.hex;
import static dev.waybill.schema.Encoders.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What we write is read back with Avro's own decoder. */
class AvroTest {
    private static final Map<String, String> TYPES = Map.of(
            "decimal", "{'type':'bytes','logicalType':'decimal','precision':6,'scale':2}",
            "fixed-decimal", "{'type':'fixed','name':'D','size':4,'logicalType':'decimal','precision':6,'scale':2}",
            "uuid", "{'type':'string','logicalType':'uuid'}",
            "fixed-uuid", "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
            "date", "{'type':'int','logicalType':'date'}",
            "time-millis", "{'type':'int','logicalType':'time-millis'}",
            "enum", "{'type':'enum','name':'E','symbols':['NEW','PAID']}");

    static final String ORDER = """
            {'type':'record','name':'Order','namespace':'shop','fields':[
              {'name':'order_id','type':'long'},
              {'name':'note','type':['null','string'],'default':null},
              {'name':'rank','type':'int','default':5},
              {'name':'items','default':[],'type':{'type':'array','items':{'type':'record','name':'Item','fields':[
                {'name':'sku','type':'string'},{'name':'count','type':'int','default':1}]}}},
              {'name':'tags','default':{},'type':{'type':'map','values':['null','boolean','double','string','Item']}},
              {'name':'gift','type':['null','Item']}]}""";

    private static String type(String name) {
        if (name.startsWith("[")) {
            return name.replace("DECIMAL", TYPES.get("decimal"));
        }
        return name.contains("timestamp")
                ? "{'type':'long','logicalType':'" + name + "'}"
                : TYPES.getOrDefault(name, "'" + name + "'");
    }

    static Object decode(String schema, byte[] record) throws IOException {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(data(record), null);
        Object value = new GenericDatumReader<>(new Schema.Parser().parse(json(schema))).read(null, in);
        assertThat(in.isEnd()).isTrue();
        return value;
    }

    private static String shown(Object value) {
        if (value instanceof GenericFixed fixed) {
            return HexFormat.of().formatHex(fixed.bytes());
        }
        return value instanceof ByteBuffer bytes
                ? HexFormat.of().formatHex(ByteString.copyFrom(bytes).toByteArray())
                : String.valueOf(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int | -2147483648 | -2147483648
            int | 1.0e3 | 1000
            long | 9223372036854775807 | 9223372036854775807
            float | 0.1 | 0.1
            float | 0.10000000149011612 | 0.1
            double | 0.30000000000000004 | 0.30000000000000004
            double | -0.0 | -0.0
            double | '-Infinity' | -Infinity
            string | 'é\\ud83d\\ude00' | é😀
            bytes | '\\u0000ÿ' | 00ff
            enum | 'PAID' | PAID
            decimal | 12.3 | 04ce
            decimal | '-9999.990' | f0bdc1
            decimal | 0e9 | 00
            decimal | '\\u0004Ò' | 04d2
            fixed-decimal | -0.01 | ffffffff
            ['null',DECIMAL] | {'bytes':'A'} | 41
            uuid | '123e4567-e89b-12d3-a456-426614174000' | 123e4567-e89b-12d3-a456-426614174000
            fixed-uuid | '123e4567-e89b-12d3-a456-426614174000' | 123e4567e89b12d3a456426614174000
            date | '2024-02-29' | 19782
            date | 19782 | 19782
            time-millis | '9:30:00.25' | 34200250
            timestamp-millis | '2024-01-31T09:30:00.5+01:00' | 1706689800500
            timestamp-millis | '2024-01-31 08:30:00+00' | 1706689800000
            timestamp-micros | '1969-12-31T23:59:59.999999Z' | -1
            timestamp-nanos | '1677-09-21T00:12:43.145224192Z' | -9223372036854775808
            local-timestamp-millis | '2024-01-31T08:30' | 1706689800000
            ['int','long'] | 3000000000 | 3000000000
            ['float','double'] | 16777217 | 1.6777217E7
            ['string',{'type':'map','values':'string'}] | {'string':'x'} | x
            ['string',{'type':'map','values':'string'}] | {'string':'x','b':'y'} | {b=y, string=x}
            """)
    void writesValues(String name, String value, String expected) throws Exception {
        assertThat(shown(decode(type(name), encode(encoder(type(name)), value))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @Timeout(10)
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int | 2147483648 | from -2147483648 to 2147483647), found 2147483648
            int | 1.5 | a whole number
            int | '1' | expected an int, found "1"
            long | 9223372036854775808 | a whole number
            long | 1e999999999 | exponent within 1000
            decimal | 1e-999999999 | exponent within 1000
            decimal | 1e99999999999999999999 | exponent within 1000
            float | 16777217 | would become 1.6777216E7
            float | 1e39 | would become Infinity
            double | 9007199254740993 | a double can hold
            double | 1e-400 | would become 0.0
            string | 5 | expected a string, found 5
            string | '\\ud83d' | half a surrogate pair in "\\ud83d"
            bytes | '€' | U+00FF
            boolean | 'true' | expected true or false
            enum | '\\u001b[2J' | expected one of NEW, PAID, found "\\u001b[2J"
            decimal | 1.005 | at most 4 digits before the point and 2 after it, found 1.005
            decimal | 10000 | at most 4 digits
            decimal | ',5' | found ",5"
            decimal | '£5' | found "£5"
            ['null',DECIMAL] | {'bytes':'1'} | could be digits or bytes
            uuid | '1-2-3-4-5' | expected a UUID
            fixed-uuid | 'not a uuid, 1234' | expected a UUID
            date | '2023-02-29' | expected a date
            time-millis | 86400000 | since midnight
            timestamp-millis | '2024-01-31T09:30:00.0001Z' | whole milliseconds
            timestamp-millis | '2024-01-31T09:30:00' | --time-zone
            timestamp-nanos | '2300-01-01T00:00:00Z' | 1677 to 2262
            local-timestamp-millis | '2024-01-31T09:30:00Z' | without an offset
            ['null','int','string'] | true | expected one of null, int, string, found true
            ['null','int'] | {'int':1,'long':2} | a second member
            int | 1 2 | more than one JSON value
            int | ` ` | it is empty
            string | 'a | not valid JSON
            """)
    void refusesValues(String name, String value, String problem) {
        assertThatThrownBy(() -> encode(encoder(type(name)), value))
                .isInstanceOf(BadRecord.class)
                .hasMessageContaining(problem);
    }

    @Test
    void takesMembersInAnyOrderAndAppliesDefaults() throws Exception {
        byte[] record = encode(encoder(ORDER), "{'items':[{'count':2,'sku':'a'},{'sku':'b'}],'note':'n','order_id':7}");

        assertThat(decode(ORDER, record))
                .hasToString(json("{'order_id': 7, 'note': 'n', 'rank': 5, 'items': [{'sku': 'a', 'count': 2},"
                        + " {'sku': 'b', 'count': 1}], 'tags': {}, 'gift': null}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'order_id':1,'items':[{'sku':'a'},{'sku':'b','count':'two'}]} | wrong value for the schema: items[1].count: expected an int, found "two"
            {'order_id':1,'tags':{'a b':{'sku':1}}} | wrong value for the schema: tags["a b"].sku: expected a string, found 1
            {'order_id':1,'gift':{'SKU':'a'}} | field not in the schema: gift.SKU: expected "sku", found "SKU"
            {'order_id':1,'gift':{}} | missing field: gift.sku: expected a value of type string, found nothing
            {'order_id':1,'order_id':2} | field given twice: order_id: expected one value, found a second
            {'order_id':1,'tags':{'a':null,'a':null}} | field given twice: tags.a: expected one value, found a second
            {'order_id':1,'rank':null} | wrong value for the schema: rank: expected an int, found null
            """)
    void namesThePathAndCarriesOn(String value, String problem) throws Exception {
        RecordEncoder encoder = encoder(ORDER);

        assertThatThrownBy(() -> encode(encoder, value)).hasMessage(problem);
        assertThat(hex(encode(encoder, "{'order_id':1}"))).isEqualTo("02000a000000");
    }

    @Test
    void readsWhatAvrosOwnJsonEncoderWrites() throws Exception {
        Schema schema = new Schema.Parser().parse(json(ORDER));
        RecordEncoder encoder = encoder(ORDER);
        for (Object order : new RandomData(schema, 200, 15L)) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            Encoder out = EncoderFactory.get().jsonEncoder(schema, text);
            new GenericDatumWriter<>(schema).write(order, out);
            out.flush();

            assertThat(decode(ORDER, encoder.encodeJson(text.toByteArray(), 0, text.size())))
                    .hasToString(new GenericDatumReader<>(schema)
                            .read(null, DecoderFactory.get().jsonDecoder(schema, text.toString(UTF_8)))
                            .toString());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 63, 64, 9000})
    void countsArraysOfAnyLength(int length) throws Exception {
        String schema = "{'type':'array','items':'int'}";
        List<Integer> numbers = IntStream.range(0, length).boxed().toList();

        assertThat(decode(schema, encode(encoder(schema), numbers.toString()))).hasToString(numbers.toString());
    }

    @Test
    void convertsCells() throws Exception {
        String row =
                "{'Order ID':' 007','note':'','rank':'','items':'[{\\'sku\\':\\'a\\'}]','gift':'{\\'sku\\':\\'\\'}'}";

        assertThat(decode(ORDER, encodeRow(encoder(ORDER), row)))
                .hasToString(json("{'order_id': 7, 'note': null, 'rank': 5, 'items': [{'sku': 'a', 'count': 1}],"
                        + " 'tags': {}, 'gift': {'sku': '', 'count': 1}}"));
        RecordEncoder keepsText = encoder(SchemaChoice.text(json(ORDER)).withEmptyCellsAsText());
        assertThat(decode(ORDER, encodeRow(keepsText, row)).toString()).contains(json("'note': ''"));
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'order_id':''}"))
                .hasMessageEndingWith("order_id: expected a long, found an empty cell");
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'order_id':'1','items':'a,b'}"))
                .hasMessageContaining("items: expected an array as JSON");
        assertThatThrownBy(() -> encodeText(encoder(type("date")), "20240131")).hasMessageContaining("expected a date");
        assertThatThrownBy(() -> encodeText(encoder("'double'"), "1d")).hasMessageContaining("expected a double");
    }

    @Test
    void readsBareTextByTheSchema() throws Exception {
        assertThat(hex(encodeText(encoder("'long'"), "42"))).isEqualTo("54");
        assertThat(hex(encodeText(encoder("'string'"), "42"))).isEqualTo("043432");
        assertThat(hex(encodeText(encoder("'boolean'"), "TRUE"))).isEqualTo("01");
        assertThat(hex(encodeText(encoder(ORDER), "{'order_id':1}"))).isEqualTo("02000a000000");
    }

    @Test
    void followsTheRulesItIsGiven() throws Exception {
        String millis = type("timestamp-millis");
        RecordEncoder berlin = encoder(SchemaChoice.text(json(millis)).withTimeZone(ZoneId.of("Europe/Berlin")));
        RecordEncoder raw = encoder(SchemaChoice.text(json(type("decimal"))).withDecimalsAsBytes());

        assertThat(decode(millis, encode(berlin, "'2024-01-31 09:30:00'"))).isEqualTo(1706689800000L);
        assertThatThrownBy(() -> encode(berlin, "'2024-03-31 02:30:00'")).hasMessageContaining("skip this time");
        assertThatThrownBy(() -> encode(berlin, "'2024-10-27 02:30:00'")).hasMessageContaining("twice");
        assertThat(hex(encode(raw, "'1'"))).isEqualTo("0231");
    }

    @Test
    void aBadDefaultFailsOnlyWhereItIsNeeded() throws Exception {
        RecordEncoder encoder = encoder("{'type':'record','name':'R','fields':[{'name':'a','type':'int','default':1.5},"
                + "{'name':'b','type':['null','string'],'default':'x'}]}");

        assertThat(hex(encode(encoder, "{'a':1}"))).isEqualTo("02020278");
        assertThatThrownBy(() -> encode(encoder, "{}")).hasMessageContaining("the schema's default is not one");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'scale':2", "'precision':'9','scale':2", "'precision':1,'scale':2"})
    void aNumberIsNotWrittenAsTextIntoADecimalThatAvroIgnores(String attributes) throws Exception {
        RecordEncoder encoder = encoder("{'type':'bytes','logicalType':'decimal'," + attributes + "}");

        assertThatThrownBy(() -> encode(encoder, "'1.50'")).hasMessageContaining("no valid precision and scale");
        assertThatThrownBy(() -> encodeText(encoder, "1.50")).hasMessageContaining("no valid precision and scale");
        assertThat(hex(encode(encoder, "'\\u0001'"))).isEqualTo("0201");
    }

    @Test
    void refusesADecimalThatWouldTakeMinutesToScale() {
        assertThatThrownBy(() ->
                        encoder("{'type':'bytes','logicalType':'decimal','precision':999999999,'scale':999999990}"))
                .hasMessageContaining("scale or size is over 1000");
    }

    @Test
    void nullIsATombstoneAndBrokenUtf8IsRefused() throws Exception {
        assertThat(encode(encoder(ORDER), " null ")).isNull();
        assertThat(encoder(ORDER).encodeJson(null, 0, 0)).isNull();
        byte[] overlong = {'"', (byte) 0xC0, (byte) 0x80, '"'};
        assertThatThrownBy(() -> encoder("'string'").encodeJson(overlong, 0, 4)).hasMessageStartingWith("not UTF-8");
    }

    @Test
    @Timeout(10)
    void boundsNestingAndBacktracking() throws Exception {
        RecordEncoder twins = encoder("""
                {'type':'record','name':'A','fields':[{'name':'x','type':['null','A',
                  {'type':'record','name':'B','fields':[{'name':'x','type':['null','A','B']},{'name':'b','type':'int'}]}]}]}""");

        assertThat(hex(encode(twins, "{'x':{'x':{'x':null},'b':3}}"))).isEqualTo("04020006");
        assertThatThrownBy(() -> encode(twins, "{'x':{'x':null,'b':'3'}}"))
                .hasMessageContaining("x.b: expected an int");
        assertThatThrownBy(() -> encode(twins, "{'x':".repeat(60) + "1" + "}".repeat(60)))
                .hasMessageStartingWith("too many nested values");
        RecordEncoder list = encoder("{'type':'record','name':'A','fields':[{'name':'x','type':['null','A']}]}");
        assertThat(data(encode(list, "{'x':".repeat(1000) + "null" + "}".repeat(1000))))
                .hasSize(1000);
        assertThatThrownBy(() -> encode(list, "{'x':".repeat(100_000))).hasMessage("JSON nested deeper than 1000");
    }
}
