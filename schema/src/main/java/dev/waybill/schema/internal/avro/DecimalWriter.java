package dev.waybill.schema.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * A decimal, from a number or a string that spells one. Avro's own JSON spells a decimal's bytes as a string too, and
 * nearly any typing mistake is some bytes, so a string is taken for bytes only where it cannot be a mistake.
 */
final class DecimalWriter implements ValueWriter {
    // Bounds the arithmetic that one value can cause.
    private static final int LARGEST = 1000;

    private final Schema schema;
    private final LogicalTypes.Decimal type;
    private final boolean inWrapper;
    private final int fixedSize;
    private final String expected;

    DecimalWriter(Schema schema, LogicalTypes.Decimal type, boolean inWrapper) {
        this.fixedSize = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
        if (type.getScale() > LARGEST || fixedSize > LARGEST) {
            throw new IllegalArgumentException("a decimal's scale or size is over " + LARGEST);
        }
        this.schema = schema;
        this.type = type;
        this.inWrapper = inWrapper;
        this.expected = "a decimal with at most " + (type.getPrecision() - type.getScale())
                + " digits before the point and " + type.getScale() + " after it";
    }

    /** The writer for use inside a union's wrapper, which shows the input to be Avro's own JSON. */
    DecimalWriter wrapped() {
        return new DecimalWriter(schema, type, true);
    }

    @Override
    public void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        byte[] bytes = holdsBytes(in) ? ScalarWriters.bytes(in) : fromNumber(in);
        if (fixedSize < 0) {
            Binary.writeBytes(bytes, out);
            return;
        }
        byte[] padding = new byte[fixedSize - bytes.length];
        Arrays.fill(padding, (byte) (bytes[0] < 0 ? -1 : 0));
        out.append(padding);
        out.append(bytes);
    }

    private boolean holdsBytes(JsonInput in) throws IOException, Mismatch {
        if (!in.isString() || in.isCell()) {
            return false;
        }
        String text = in.scalar();
        if (in.rules().decimalsAreBytes()) {
            if (!fitsAsBytes(text)) {
                throw in.mismatch(expected + ", as a number or as a string of its bytes");
            }
            return true;
        }
        if (!Numbers.isNumber(text.strip())) {
            return (inWrapper || text.strip().chars().anyMatch(Character::isISOControl)) && fitsAsBytes(text);
        }
        if (inWrapper && fitsAsBytes(text)) {
            throw in.mismatch("a decimal without quotes, since in a union's wrapper this could be digits or bytes");
        }
        return false;
    }

    private boolean fitsAsBytes(String text) {
        int length = text.length();
        return length > 0
                && (fixedSize < 0 ? length <= LARGEST : length == fixedSize)
                && text.chars().allMatch(c -> c <= 0xFF)
                && new BigDecimal(new BigInteger(text.getBytes(ISO_8859_1))).precision() <= type.getPrecision();
    }

    private byte[] fromNumber(JsonInput in) throws IOException, Mismatch {
        BigDecimal value = Numbers.decimal(in, expected);
        if (value.signum() != 0 && value.precision() - value.scale() > type.getPrecision() - type.getScale()) {
            throw in.mismatch(expected);
        }
        try {
            return value.setScale(type.getScale(), RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .toByteArray();
        } catch (ArithmeticException e) {
            throw in.mismatch(expected);
        }
    }
}
