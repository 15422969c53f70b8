package dev.waybill.schema.internal.jsonschema;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads a value into a tree for the validator, with exact numbers and no member twice. */
final class JsonTrees {
    private JsonTrees() {}

    static JsonNode read(JsonInput in) throws IOException, Mismatch {
        return switch (in.token()) {
            case START_OBJECT -> object(in);
            case START_ARRAY -> array(in);
            case VALUE_STRING -> TextNode.valueOf(in.string("a string"));
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(in.bool());
            case VALUE_NULL -> NullNode.getInstance();
            default -> number(in);
        };
    }

    /** A number, or a string that spells one. Integers take the node that Jackson gives a schema's, to compare equal. */
    static JsonNode number(JsonInput in) throws IOException, Mismatch {
        BigDecimal value = Numbers.decimal(in, "a number");
        if (value.scale() != 0) {
            return DecimalNode.valueOf(value);
        }
        BigInteger whole = value.toBigInteger();
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (whole.bitLength() < Integer.SIZE) {
            return nodes.numberNode(whole.intValue());
        }
        return whole.bitLength() < Long.SIZE ? nodes.numberNode(whole.longValue()) : nodes.numberNode(whole);
    }

    private static JsonNode object(JsonInput in) throws IOException, Mismatch {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        while (in.next() != JsonToken.END_OBJECT) {
            String name = in.name();
            if (object.has(name)) {
                throw Mismatch.repeatedField(name);
            }
            in.next();
            try {
                object.set(JsonInput.wellFormed(name), read(in));
            } catch (Mismatch e) {
                throw e.in(name);
            }
        }
        return object;
    }

    private static JsonNode array(JsonInput in) throws IOException, Mismatch {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        while (in.next() != JsonToken.END_ARRAY) {
            try {
                array.add(read(in));
            } catch (Mismatch e) {
                throw e.at(array.size());
            }
        }
        return array;
    }
}
