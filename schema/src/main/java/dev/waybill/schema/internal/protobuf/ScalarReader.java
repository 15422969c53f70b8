package dev.waybill.schema.internal.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import java.io.IOException;
import java.util.Base64;

/** Protobuf's JSON mapping for fields that are not messages. Any number may be written as a string. */
final class ScalarReader {
    private ScalarReader() {}

    static Object read(FieldDescriptor field, JsonInput in) throws IOException, Mismatch {
        return switch (field.getType()) {
            case INT32, SINT32, SFIXED32 -> (int) Numbers.whole(in, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int32");
            case UINT32, FIXED32 -> (int) Numbers.whole(in, 0, 0xFFFF_FFFFL, "a uint32");
            case INT64, SINT64, SFIXED64 -> Numbers.whole(in, Long.MIN_VALUE, Long.MAX_VALUE, "an int64");
            case UINT64, FIXED64 -> Numbers.unsigned(in, "a uint64");
            case FLOAT -> Numbers.toFloat(in);
            case DOUBLE -> Numbers.toDouble(in);
            case BOOL -> in.bool();
            case STRING -> in.string("a string");
            case BYTES -> bytes(in);
            case ENUM -> constant(field.getEnumType(), in);
            case MESSAGE, GROUP -> throw new IllegalArgumentException(field + " is a message");
        };
    }

    /** A map's key, which JSON spells as a string whatever its type. */
    static Object key(FieldDescriptor field, String name) throws IOException, Mismatch {
        byte[] text = JsonInput.wellFormed(name).getBytes(UTF_8);
        if (field.getType() == FieldDescriptor.Type.STRING) {
            return name;
        }
        byte[] json = JsonInput.quote(text, 0, text.length);
        try (JsonInput in = JsonInput.open(json, 0, json.length, true, InputRules.USUAL)) {
            return read(field, in);
        }
    }

    private static ByteString bytes(JsonInput in) throws IOException, Mismatch {
        String expected = "bytes in Base64";
        try {
            String standard = in.string(expected).replace('-', '+').replace('_', '/');
            return ByteString.copyFrom(Base64.getDecoder().decode(standard));
        } catch (IllegalArgumentException e) {
            throw in.mismatch(expected);
        }
    }

    private static EnumValueDescriptor constant(EnumDescriptor type, JsonInput in) throws IOException, Mismatch {
        EnumValueDescriptor value = null;
        if (in.token() == JsonToken.VALUE_NULL && type.getFullName().equals(WellKnownTypes.NULL_VALUE)) {
            value = type.findValueByNumber(0);
        } else if (Numbers.isNumber(in.scalar())) {
            int number = (int) Numbers.whole(in, Integer.MIN_VALUE, Integer.MAX_VALUE, "an enum's number");
            value = type.isClosed() ? type.findValueByNumber(number) : type.findValueByNumberCreatingIfUnknown(number);
        } else if (in.isString()) {
            value = type.findValueByName(in.scalar());
        }
        if (value == null) {
            throw in.mismatch(Mismatch.oneOf(
                    type.getValues().stream().map(EnumValueDescriptor::getName).toList()));
        }
        return value;
    }
}
