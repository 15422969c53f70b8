package dev.waybill.internal.wire.batch;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * Records in wire form without a batch header: a view of someone else's bytes.
 *
 * @param bytes from position to limit, in an array; neither is ever moved
 * @param baseTimestampMs what each record's timestamp delta is added to
 */
public record EncodedRecords(ByteBuffer bytes, int count, long baseTimestampMs) {
    /** A cursor before the first record. */
    public Cursor cursor() {
        return new Cursor(this);
    }

    /** The same without the first {@code records}. */
    public EncodedRecords skip(int records) {
        Cursor cursor = cursor();
        for (int i = 0; i < records; i++) {
            boolean unused = cursor.next();
        }
        return new EncodedRecords(bytes.duplicate().position(cursor.end), count - records, baseTimestampMs);
    }

    /** The same in an array of their own. */
    public EncodedRecords copy() {
        ByteBuffer own = ByteBuffer.allocate(bytes.remaining()).put(bytes.duplicate());
        return new EncodedRecords(own.flip(), count, baseTimestampMs);
    }

    /** Whether the bytes are exactly {@code count} records. The other methods take that for granted. */
    public boolean isWellFormed() {
        Cursor cursor = cursor();
        int found = 0;
        try {
            while (cursor.next()) {
                if (!cursor.isWellFormed()) {
                    return false;
                }
                found++;
            }
        } catch (BufferUnderflowException | IllegalArgumentException pastTheEnd) {
            return false;
        }
        return found == count;
    }

    /** Steps through records without copying them. */
    public static final class Cursor {
        private final ByteBuffer in;
        private final long baseTimestampMs;
        private int end;
        private int fieldsAt;
        private long timestampMs;
        private long offsetDelta;

        private Cursor(EncodedRecords records) {
            in = records.bytes.duplicate();
            baseTimestampMs = records.baseTimestampMs;
            end = in.position();
        }

        /** Moves to the next record, and says whether there is one. */
        public boolean next() {
            if (!in.position(end).hasRemaining()) {
                return false;
            }
            end = endOf(Varints.read(in));
            byte unusedAttributes = in.get();
            timestampMs = baseTimestampMs + Varints.read(in);
            offsetDelta = Varints.read(in);
            fieldsAt = in.position();
            return true;
        }

        public long timestampMs() {
            return timestampMs;
        }

        public int offsetDelta() {
            return (int) offsetDelta;
        }

        /** The most that this record can add to a batch. */
        public int maxSize() {
            return RecordBatchBuilder.MAX_RECORD_PREFIX + end - fieldsAt;
        }

        /** Appends this record to a batch that has {@link #maxSize} bytes of room. */
        public void appendTo(RecordBatchBuilder builder, int newOffsetDelta) {
            builder.appendEncoded(timestampMs, newOffsetDelta, in.array(), in.arrayOffset() + fieldsAt, end - fieldsAt);
        }

        public SerializedRecord copy() {
            ByteBuffer fields = in.slice(fieldsAt, end - fieldsAt);
            return new SerializedRecord(
                    timestampMs, Fields.read(fields), Fields.read(fields), HeaderBlock.read(fields));
        }

        private boolean isWellFormed() {
            skipField(true);
            skipField(true);
            long headers = Varints.read(in);
            for (long i = 0; i < headers; i++) {
                skipField(false);
                skipField(true);
            }
            return in.position() == end
                    && headers >= 0
                    && timestampMs >= 0
                    && offsetDelta >= -1
                    && offsetDelta <= Integer.MAX_VALUE;
        }

        private void skipField(boolean nullable) {
            long length = Varints.read(in);
            if (length != -1 || !nullable) {
                in.position(endOf(length));
            }
        }

        private int endOf(long length) {
            if (length < 0 || length > in.remaining()) {
                throw new BufferUnderflowException();
            }
            return in.position() + (int) length;
        }
    }
}
