package dev.waybill.schema;

import static dev.waybill.schema.Encoders.data;
import static dev.waybill.schema.Encoders.encode;
import static dev.waybill.schema.Encoders.encodeRow;
import static dev.waybill.schema.Encoders.encoder;
import static dev.waybill.schema.Encoders.hex;
import static dev.waybill.schema.Encoders.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Type;
import com.google.protobuf.UInt64Value;
import com.google.protobuf.util.JsonFormat;
import com.google.type.Money;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Google's compiled messages and its JsonFormat are the judges wherever their .proto text is at hand. */
class ProtobufTest {
    static final String SHOP = """
            syntax = 'proto3';
            package shop;
            import 'google/protobuf/timestamp.proto';
            import 'google/type/date.proto';
            import 'confluent/meta.proto';
            enum State { NEW = 0; PAID = 1; }
            message Order {
              map<sint32, string> names = 1;
              message Line { string sku = 1 [(confluent.field_meta) = {doc: 'x'}]; }
              uint64 order_id = 2;
              repeated Line lines = 3;
              oneof payment { string card = 4; bool cash = 5; }
              optional int32 rank = 6;
              State state = 7 [json_name = 'status'];
              repeated fixed32 loose = 8 [packed = false];
              repeated uint32 packed = 9;
              google.protobuf.Timestamp at = 10;
              google.type.Date day = 11;
              bytes blob = 12;
              float weight = 13;
              Order parent = 14;
            }
            message Refund { message Line { int32 n = 1; } message Reason { int32 n = 1; } int32 n = 1; }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'orderId':'18446744073709551615'} | 10ffffffffffffffffff01
            {'order_id':0,'card':null,'lines':[]} | ``
            {'rank':0,'cash':false} | 28003000
            {'names':{'-1':'a'}} | 0a050801120161
            {'status':'PAID'} | 3801
            {'state':7} | 3807
            {'loose':[1],'packed':[1,4294967295]} | 45010000004a0601ffffffff0f
            {'at':'1970-01-01T01:00:01.000000002+01:00'} | 520408011002
            {'day':{'month':2}} | 5a021002
            {'blob':'-_8'} | 6202fbff
            """)
    void writesTheFirstMessage(String value, String expected) throws Exception {
        assertThat(hex(encode(encoder(SHOP), value))).isEqualTo("00" + expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'lines':[{},{'sku':1}]} | lines[1].sku: expected a string, found 1
            {'lines':[null]} | lines[0]: expected an object, found null
            {'lines':{}} | lines: expected an array, found an object
            {'nope':1} | field not in the schema: nope
            {'order_id':1,'orderId':1} | field given twice: orderId
            {'order_id':-1} | from 0 to 18446744073709551615
            {'rank':'1e999999999'} | exponent
            {'card':'a','cash':true} | cash: expected only one field of payment, found card as well
            {'names':{'x':'a'}} | names.x: expected an int32
            {'names':{'1':'a','01':'b'}} | field given twice
            {'state':'paid'} | expected one of NEW, PAID
            {'weight':16777217} | a float can hold
            {'at':5} | at: expected a timestamp
            {'blob':'a b'} | Base64
            """)
    void refuses(String value, String problem) {
        assertThatThrownBy(() -> encode(encoder(SHOP), value))
                .isInstanceOf(BadRecord.class)
                .hasMessageContaining(problem);
    }

    static Stream<Object[]> googlesMessages() {
        String url = "'@type':'type.googleapis.com/google.protobuf.";
        return Stream.of(
                new Object[] {Struct.getDefaultInstance(), "{'a':[1.5,null,{'b':true}],'c':'d','e':null}"},
                new Object[] {Duration.getDefaultInstance(), "'-1.5s'"},
                new Object[] {Timestamp.getDefaultInstance(), "'1969-12-31T23:59:59.5Z'"},
                new Object[] {FieldMask.getDefaultInstance(), "'user.displayName,photo'"},
                new Object[] {UInt64Value.getDefaultInstance(), "'9223372036854775808'"},
                new Object[] {Money.getDefaultInstance(), "{'currencyCode':'EUR','units':'-3','nanos':5}"},
                new Object[] {
                    Type.getDefaultInstance(),
                    "{'fields':[{'kind':'TYPE_BOOL'}],'options':[{'value':{'name':'x'," + url + "Field'}},{'value':{}},"
                            + "{'value':{" + url + "Any','value':{" + url + "EnumValue','number':2}}}]}"
                });
    }

    @ParameterizedTest
    @MethodSource("googlesMessages")
    void agreesWithJsonFormat(Message prototype, String value) throws Exception {
        Descriptor type = prototype.getDescriptorForType();
        Message.Builder expected = prototype.toBuilder();
        JsonFormat.parser()
                .usingTypeRegistry(
                        JsonFormat.TypeRegistry.newBuilder().add(type).build())
                .merge(json(value), expected);
        RecordEncoder encoder = encoder("syntax = 'proto3'; import '"
                + type.getFile().getName() + "';" + " message M { " + type.getFullName() + " m = 1; }");

        var in = CodedInputStream.newInstance(data(encode(encoder, "{'m':" + value + "}")));

        assertThat(in.readRawBytes(2)).containsExactly(0, 10);
        assertThat(prototype.getParserForType().parseFrom(in.readBytes())).isEqualTo(expected.build());
    }

    @ParameterizedTest
    @CsvSource({"shop.Order,00", "Refund,0202", "Order.Line,040000", ".shop.Refund.Reason,040202"})
    void writesTheMessageIndexes(String message, String indexes) throws Exception {
        assertThat(hex(encode(encoder(SchemaChoice.text(json(SHOP)).withMessage(message)), "{}")))
                .isEqualTo(indexes);
    }

    @Test
    void refusesAMessageThatIsNotOne() {
        assertThatThrownBy(() -> encoder(SchemaChoice.text(json(SHOP)).withMessage("Line")))
                .hasMessageEndingWith("name one of shop.Order.Line, shop.Refund.Line");
        assertThatThrownBy(() -> encoder(SchemaChoice.text(json(SHOP)).withMessage("X")))
                .hasMessageContaining("has no message");
        assertThatThrownBy(() -> encoder(SchemaChoice.text("\"int\"").withMessage("X")))
                .hasMessageContaining("not a Protobuf");
    }

    @Test
    void keepsTheRulesOfProto2() throws Exception {
        RecordEncoder encoder =
                encoder("syntax = 'proto2'; enum E { A = 1; } message M { required int32 id = 1; optional E e = 2;"
                        + " repeated int32 n = 3; }");

        assertThat(hex(encode(encoder, "{'id':0,'n':[1,2]}"))).isEqualTo("00080018011802");
        assertThatThrownBy(() -> encode(encoder, "{}")).hasMessageStartingWith("missing field: id");
        assertThatThrownBy(() -> encode(encoder, "{'id':1,'e':2}")).hasMessageContaining("expected one of A");
    }

    @Test
    void convertsCellsAndBoundsNesting() throws Exception {
        assertThat(encodeRow(
                        encoder(SHOP), "{'Order ID':'5','card':'','cash':'yes','rank':'','packed':'[1]','day':'{}'}"))
                .isEqualTo(encode(encoder(SHOP), "{'order_id':5,'cash':true,'packed':[1],'day':{}}"));
        assertThatThrownBy(() -> encode(encoder(SHOP), "{'parent':".repeat(101) + "{}" + "}".repeat(101)))
                .hasMessageStartingWith("messages nested deeper than 100");
    }
}
