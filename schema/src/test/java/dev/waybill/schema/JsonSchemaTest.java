package dev.waybill.schema;

import static dev.waybill.schema.Encoders.data;
import static dev.waybill.schema.Encoders.encode;
import static dev.waybill.schema.Encoders.encodeRow;
import static dev.waybill.schema.Encoders.encodeText;
import static dev.waybill.schema.Encoders.encoder;
import static dev.waybill.schema.Encoders.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSchemaTest {
    static final String ORDER = """
            {'type':'object','additionalProperties':false,'required':['id'],
             'definitions':{'count':{'type':'integer','minimum':0}},
             'properties':{'id':{'$ref':'#/definitions/count'},'zip':{'type':'string','maxLength':5},
               'price':{'type':'number','multipleOf':0.01},'paid':{'type':'boolean'},'size':{'enum':[1,2]},
               'note':{'oneOf':[{'type':'null'},{'type':'string'}]},'rank':{'oneOf':[{'type':'null'},{'type':'integer'}]},
               'day':{'type':'string','format':'date'},'counts':{'type':'array','items':{'$ref':'#/definitions/count'}}}}""";

    private static String text(byte[] record) {
        return new String(data(record), UTF_8);
    }

    @Test
    void sendsAValidRecordAsItWasWritten() throws Exception {
        String order = "{ 'id': 12345678901234567890123, 'price': 1.10, 'size': 2 }";

        assertThat(text(encode(encoder(ORDER), " " + order + "\n"))).isEqualTo(json(order));
        for (String scalar : List.of("12", "'a'", "true")) {
            assertThat(text(encode(encoder("{}"), scalar + " "))).isEqualTo(json(scalar));
            assertThat(text(encode(encoder("{}"), scalar))).isEqualTo(json(scalar));
        }
    }

    @ParameterizedTest
    @Timeout(10)
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1,'counts':[1,'x']} | counts[1]: expected type "integer", found "x"
            {'id':-1} | id: must have a minimum value of 0, found -1
            {} | missing field: id
            {'id':1,'x':1} | field not in the schema: x
            {'id':'x','id':1} | field given twice: id
            {'id':1,'price':1e999999999} | price: expected a number of at most
            {'id':1,'day':'2023-02-29'} | day: does not match the date pattern
            """)
    void refuses(String value, String problem) {
        assertThatThrownBy(() -> encode(encoder(ORDER), value))
                .isInstanceOf(BadRecord.class)
                .hasMessageContaining(problem);
    }

    @Test
    void convertsCells() throws Exception {
        String row =
                "{'id':'7','zip':'01234','price':'1.10','paid':'1','size':'2','note':'','rank':'3','day':'','counts':'[1]'}";

        assertThat(text(encodeRow(encoder(ORDER), row)))
                .isEqualTo(json(
                        "{'id':7,'zip':'01234','price':1.10,'paid':true,'size':2,'note':null,'rank':3,'counts':[1]}"));
        assertThat(text(encodeRow(encoder(ORDER), "{'id':'1','zip':'','note':'5'}")))
                .isEqualTo(json("{'id':1,'zip':'','note':'5'}"));
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'id':'1.5'}")).hasMessageEndingWith("found \"1.5\"");
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'id':'-1'}")).hasMessageContaining("minimum");
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'id':''}")).hasMessageStartingWith("missing field: id");
        assertThatThrownBy(() -> encodeRow(encoder(ORDER), "{'id':'1','counts':'[-1]'}"))
                .hasMessageContaining("counts[0]");
        assertThat(text(encodeText(encoder("{'type':'integer'}"), "42"))).isEqualTo("42");
        assertThat(text(encodeText(encoder("{}"), "42"))).isEqualTo("\"42\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'properties':{'a':{'type':'strng'}}}", "{'type':'object','required':'a'}", "{'$ref':'#/nope'}"
            })
    void refusesASchemaThatWouldCheckNothing(String schema) {
        assertThatThrownBy(() -> encoder(schema))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("not a valid JSON schema");
    }

    @Test
    void acceptsASchemaThatBreaksItsDraftHarmlessly() throws Exception {
        assertThat(text(encode(encoder("{'$id':'a','items':{'required':['a','a']}}"), "[]")))
                .isEqualTo("[]");
    }

    @Test
    void knowsTheNewerDraftsAndSurvivesASchemaThatLoops() throws Exception {
        RecordEncoder pairs =
                encoder("{'$schema':'https://json-schema.org/draft/2020-12/schema','prefixItems':[{'type':'null'}]}");

        assertThatThrownBy(() -> encode(pairs, "[1]")).hasMessageContaining("[0]: expected type");
        assertThatThrownBy(() -> encode(encoder("{'allOf':[{'$ref':'#'}]}"), "1"))
                .isInstanceOf(BadRecord.class);
    }
}
