package dev.waybill.internal.wire;

import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** Reads the headers of the batches in a stretch of one partition's log, to see whose they are. */
public final class Fetch {
    private static final int CONSUMER = -1;
    private static final int NO_SESSION_EPOCH = -1;

    // Where a batch's fields lie. The length counts from its own end.
    private static final int LENGTH_AT = 8;
    private static final int LENGTH_END = 12;
    private static final int MAGIC_AT = 16;
    private static final int LAST_OFFSET_DELTA_AT = 23;
    private static final int PRODUCER_ID_AT = 43;
    private static final int EPOCH_AT = 51;
    private static final int SEQUENCE_AT = 53;

    private Fetch() {}

    /** The request. The broker answers at once, and with at least one batch if it has any. */
    public record Call(TopicPartition partition, long offset, int maxBytes) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.FETCH;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.int32(CONSUMER);
            out.int32(0); // the longest wait
            out.int32(0); // the fewest bytes
            out.int32(maxBytes);
            out.int8(0); // read_uncommitted, so that others' open transactions hide nothing
            if (version >= 7) {
                out.int32(0);
                out.int32(NO_SESSION_EPOCH);
            }
            out.int32(1);
            out.string(partition.topic());
            out.int32(1);
            out.int32(partition.partition());
            if (version >= 9) {
                out.int32(-1); // any leader epoch
            }
            out.int64(offset);
            if (version >= 5) {
                out.int64(-1); // a follower's log start
            }
            out.int32(maxBytes);
            if (version >= 7) {
                out.int32(0); // topics to drop from the session
            }
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            ErrorCode error = version >= 7 ? in.error() : ErrorCode.NONE;
            in.skip(version >= 7 ? Integer.BYTES : 0); // session id
            int topics = in.count();
            if (topics == 0) {
                // That is how a broker refuses the whole request, or a reader that is over its quota.
                return new Reply(error, -1, List.of(), throttleMs);
            }
            if (topics > 1
                    || !in.string().equals(partition.topic())
                    || in.count() != 1
                    || in.int32() != partition.partition()) {
                throw ByTopic.notAsked();
            }
            error = in.error();
            long highWatermark = in.int64();
            in.skip(version >= 5 ? 2 * Long.BYTES : Long.BYTES); // last stable offset, log start
            for (int aborted = in.nullableCount(); aborted > 0; aborted--) {
                in.skip(2 * Long.BYTES);
            }
            return new Reply(error, highWatermark, headers(in.nullableBytes()), throttleMs);
        }
    }

    /**
     * The reply.
     *
     * @param highWatermark -1 if the broker did not look at the partition
     */
    public record Reply(ErrorCode error, long highWatermark, List<BatchHeader> batches, int throttleMs)
            implements Throttled {}

    /** A batch in the log. Compaction removes records from it and leaves all of this as it was. */
    public record BatchHeader(long baseOffset, long endOffset, ProducerId producer, int sequence) {}

    /** The broker cuts the last batch off wherever the limit falls. */
    private static List<BatchHeader> headers(ByteBuffer log) {
        List<BatchHeader> headers = new ArrayList<>();
        for (ByteBuffer rest = log; rest.remaining() > MAGIC_AT; ) {
            long size = (long) LENGTH_END + rest.getInt(LENGTH_AT);
            boolean numbered = rest.get(MAGIC_AT) >= 2;
            if (size <= (numbered ? RecordBatchBuilder.HEADER_BYTES - 1 : MAGIC_AT)) {
                throw new MalformedReplyException("it has a batch with an absurd length of " + size);
            } else if (size > rest.remaining()) {
                break;
            }
            long offset = rest.getLong(0);
            headers.add(
                    numbered
                            ? new BatchHeader(
                                    offset,
                                    offset + rest.getInt(LAST_OFFSET_DELTA_AT) + 1,
                                    new ProducerId(rest.getLong(PRODUCER_ID_AT), rest.getShort(EPOCH_AT)),
                                    rest.getInt(SEQUENCE_AT))
                            : new BatchHeader(offset, offset + 1, ProducerId.NONE, -1));
            rest = rest.position((int) size).slice();
        }
        return List.copyOf(headers);
    }
}
