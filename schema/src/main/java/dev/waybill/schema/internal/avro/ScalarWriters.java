package dev.waybill.schema.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Writers for the types that hold no others. A logical type that is not known is its base type, as Avro specifies. */
final class ScalarWriters {
    private static final String A_UUID = "a UUID such as 123e4567-e89b-12d3-a456-426614174000";
    private static final String BYTES = "bytes, as a string of the characters U+0000 to U+00FF";

    private ScalarWriters() {}

    static ValueWriter of(Schema schema) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return new DecimalWriter(schema, decimal, false);
        }
        if (isInvalidDecimal(schema)) {
            return withoutNumbers(primitive(schema));
        }
        ValueWriter time = TimeWriters.of(logicalName(schema));
        return switch (logicalName(schema)) {
            case "uuid" -> schema.getType() == Schema.Type.FIXED ? ScalarWriters::fixedUuid : ScalarWriters::uuid;
            case "big-decimal" -> (in, out) -> bigDecimal(schema, in, out);
            default -> time != null ? time : primitive(schema);
        };
    }

    private static boolean isInvalidDecimal(Schema schema) {
        return (schema.getType() == Schema.Type.BYTES || schema.getType() == Schema.Type.FIXED)
                && "decimal".equals(schema.getProp(LogicalType.LOGICAL_TYPE_PROP));
    }

    /** Avro takes an invalid decimal for plain bytes, so that "1.50" would be written as its four characters. */
    private static ValueWriter withoutNumbers(ValueWriter bytes) {
        return (in, out) -> {
            if (Numbers.mayBeAt(in)
                    || (in.isString()
                            && !in.rules().decimalsAreBytes()
                            && Numbers.isNumber(in.scalar().strip()))) {
                throw in.mismatch("bytes, since the schema gives this decimal no valid precision and scale");
            }
            bytes.write(in, out);
        };
    }

    /** Whether any cell, even a blank one, is a value of this type as it stands. */
    static boolean takesAnyText(Schema schema) {
        return switch (schema.getType()) {
            case UNION -> schema.getTypes().stream().anyMatch(ScalarWriters::takesAnyText);
            case STRING, BYTES -> schema.getLogicalType() == null && !isInvalidDecimal(schema);
            default -> false;
        };
    }

    /** The type, to follow "expected". */
    static String describe(Schema schema) {
        if (schema.isUnion()) {
            return Mismatch.oneOf(
                    schema.getTypes().stream().map(ScalarWriters::typeName).toList());
        }
        return "a value of type " + typeName(schema);
    }

    /** The bytes that a string spells in Avro's JSON. */
    static byte[] bytes(JsonInput in) throws IOException, Mismatch {
        String text = in.string(BYTES);
        if (text.chars().anyMatch(c -> c > 0xFF)) {
            throw in.mismatch(BYTES);
        }
        return text.getBytes(ISO_8859_1);
    }

    static long whole(JsonInput in, long least, long most, String expected) throws IOException, Mismatch {
        if (!Numbers.mayBeAt(in)) {
            throw in.mismatch(expected);
        }
        return Numbers.whole(in, least, most, expected);
    }

    private static ValueWriter primitive(Schema schema) {
        return switch (schema.getType()) {
            case STRING -> (in, out) -> Binary.writeString(in.string("a string"), out);
            case INT -> (in, out) -> Binary.writeLong(whole(in, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int"), out);
            case LONG -> (in, out) -> Binary.writeLong(whole(in, Long.MIN_VALUE, Long.MAX_VALUE, "a long"), out);
            case FLOAT -> (in, out) -> Binary.writeFloat(Numbers.toFloat(floating(in, "a float")), out);
            case DOUBLE -> (in, out) -> Binary.writeDouble(Numbers.toDouble(floating(in, "a double")), out);
            case BOOLEAN -> (in, out) -> Binary.writeBoolean(in.bool(), out);
            case BYTES -> (in, out) -> Binary.writeBytes(bytes(in), out);
            case FIXED -> (in, out) -> fixed(schema.getFixedSize(), in, out);
            case ENUM -> (in, out) -> symbol(schema, in, out);
            case NULL -> (in, out) -> nothing(in);
            default -> throw new IllegalArgumentException(schema.getType() + " holds other types");
        };
    }

    private static JsonInput floating(JsonInput in, String expected) throws IOException, Mismatch {
        if (!Numbers.mayBeAt(in) && !Numbers.isNotFinite(in)) {
            throw in.mismatch(expected);
        }
        return in;
    }

    private static void nothing(JsonInput in) throws IOException, Mismatch {
        if (in.token() != JsonToken.VALUE_NULL && !in.isBlankCell()) {
            throw in.mismatch("null");
        }
    }

    private static void fixed(int size, JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        byte[] bytes = bytes(in);
        if (bytes.length != size) {
            throw in.mismatch("exactly " + size + " bytes");
        }
        out.append(bytes);
    }

    private static void symbol(Schema schema, JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (!in.isString() || !schema.hasEnumSymbol(in.scalar())) {
            throw in.mismatch(Mismatch.oneOf(schema.getEnumSymbols()));
        }
        Binary.writeLong(schema.getEnumOrdinal(in.scalar()), out);
    }

    private static void uuid(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (!isUuid(in)) {
            throw in.mismatch(A_UUID);
        }
        Binary.writeString(in.scalar(), out);
    }

    private static void fixedUuid(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (isUuid(in)) {
            out.append(HexFormat.of().parseHex(in.scalar().replace("-", "")));
        } else if (isRawUuid(in)) {
            out.append(bytes(in));
        } else {
            throw in.mismatch(A_UUID);
        }
    }

    /** Avro's own JSON spells the 16 bytes. Those of a UUID are never all printable ASCII, as a mistake would be. */
    private static boolean isRawUuid(JsonInput in) throws IOException {
        String text = in.isString() && !in.isCell() ? in.scalar() : "";
        return text.length() == 16 && text.chars().anyMatch(c -> c < ' ' || c > '~');
    }

    // UUID.fromString also takes 1-2-3-4-5.
    private static boolean isUuid(JsonInput in) throws IOException {
        String text = in.isString() ? in.scalar() : "";
        boolean matches = text.length() == 36;
        for (int i = 0; matches && i < 36; i++) {
            boolean hyphen = i == 8 || i == 13 || i == 18 || i == 23;
            matches = hyphen ? text.charAt(i) == '-' : HexFormat.isHexDigit(text.charAt(i));
        }
        return matches;
    }

    private static void bigDecimal(Schema schema, JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        ByteBuffer encoded = new Conversions.BigDecimalConversion()
                .toBytes(Numbers.decimal(in, "a decimal"), schema, schema.getLogicalType());
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        Binary.writeBytes(bytes, out);
    }

    private static String typeName(Schema schema) {
        return schema.getLogicalType() == null ? schema.getFullName() : logicalName(schema);
    }

    private static String logicalName(Schema schema) {
        LogicalType type = schema.getLogicalType();
        return type == null ? "" : type.getName();
    }
}
