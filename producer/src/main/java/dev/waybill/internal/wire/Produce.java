package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Appends one record batch to each of some partitions. */
public final class Produce {
    public static final short FIRST_VERSION_WITH_ZSTD = 7;

    /** From this version a reply names the records for which a batch was refused. */
    public static final short FIRST_VERSION_WITH_RECORD_ERRORS = 8;

    /** From this version topics are named by id, so every part needs one that is not zero. */
    public static final short FIRST_VERSION_WITH_TOPIC_IDS = 13;

    private static final int CURRENT_LEADER_TAG = 0;
    private static final int NODE_ENDPOINTS_TAG = 0;

    private Produce() {}

    /**
     * The request.
     *
     * @param timeoutMs how long the broker waits for replication
     * @param parts in any order, and at most one for a partition
     */
    public record Call(@Nullable String transactionalId, short acks, int timeoutMs, List<Part> parts)
            implements Request<Reply> {
        @Override
        public Api api() {
            return Api.PRODUCE;
        }

        @Override
        public boolean expectsReply() {
            return acks != 0;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.int16(acks);
            out.int32(timeoutMs);
            out.structs(ByTopic.group(parts, part -> part.topicKey(version)), ofTopic -> {
                if (version >= FIRST_VERSION_WITH_TOPIC_IDS) {
                    out.uuid(ofTopic.get(0).topicId);
                } else {
                    out.string(ofTopic.get(0).partition.topic());
                }
                out.structs(ofTopic, part -> {
                    out.int32(part.partition.partition());
                    out.records(part.batch);
                });
            });
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            return new ReplyReader(in, version, parts).read();
        }
    }

    /** A batch and its destination. The buffer's remaining bytes are neither copied nor consumed. */
    public record Part(TopicPartition partition, Uuid topicId, ByteBuffer batch) {
        private Object topicKey(short version) {
            return version >= FIRST_VERSION_WITH_TOPIC_IDS ? topicId : partition.topic();
        }
    }

    /**
     * The reply.
     *
     * @param results one for each part of the call, in the same order
     * @param endpoints the addresses of the leaders that results point to
     */
    public record Reply(List<Result> results, List<Endpoint> endpoints, int throttleMs) implements Throttled {}

    /**
     * What became of one batch.
     *
     * @param logAppendTimeMs the time that replaced the records' own, or -1
     * @param recordErrors the records for which the whole batch was refused
     * @param leaderId the broker's hint at the present leader, or -1
     */
    public record Result(
            TopicPartition partition,
            ErrorCode error,
            long baseOffset,
            long logAppendTimeMs,
            long logStartOffset,
            List<RecordError> recordErrors,
            @Nullable String message,
            int leaderId,
            int leaderEpoch) {}

    /** A refused record. Its index in the batch is the broker's word, and is not checked against the batch's size. */
    public record RecordError(int index, @Nullable String message) {}

    /** Matches each result to the part that it answers. */
    private static final class ReplyReader {
        private final WireReader in;
        private final short version;
        private final List<Part> parts;
        private final Map<Object, Map<Integer, Integer>> unansweredPositions = new HashMap<>();
        private final Result[] results;
        private int answered;
        private List<Endpoint> endpoints = List.of();
        private int leaderId;
        private int leaderEpoch;

        ReplyReader(WireReader in, short version, List<Part> parts) {
            this.in = in;
            this.version = version;
            this.parts = parts;
            this.results = new Result[parts.size()];
            for (int position = 0; position < parts.size(); position++) {
                Part part = parts.get(position);
                unansweredPositions
                        .computeIfAbsent(part.topicKey(version), unused -> new HashMap<>())
                        .put(part.partition.partition(), position);
            }
        }

        Reply read() {
            in.eachStruct(this::readTopic);
            if (answered < results.length) {
                throw ByTopic.leftOut(results.length - answered);
            }
            int throttleMs = in.int32();
            in.endStruct((tag, field) -> {
                if (tag == NODE_ENDPOINTS_TAG) {
                    endpoints = field.structs(field::endpoint);
                }
            });
            return new Reply(List.of(results), endpoints, throttleMs);
        }

        private void readTopic() {
            Object topic = version >= FIRST_VERSION_WITH_TOPIC_IDS ? in.uuid() : in.string();
            Map<Integer, Integer> positions = unansweredPositions.get(topic);
            for (int left = in.count(); left > 0; left--) {
                Integer position = positions == null ? null : positions.remove(in.int32());
                if (position == null) {
                    throw ByTopic.notAsked();
                }
                results[position] = readResult(parts.get(position).partition);
                answered++;
            }
        }

        private Result readResult(TopicPartition partition) {
            ErrorCode error = in.error();
            long baseOffset = in.int64();
            long logAppendTimeMs = in.int64();
            long logStartOffset = version >= 5 ? in.int64() : -1;
            boolean detailed = version >= FIRST_VERSION_WITH_RECORD_ERRORS;
            List<RecordError> recordErrors =
                    detailed ? in.structs(() -> new RecordError(in.int32(), in.nullableString())) : List.of();
            String message = detailed ? in.nullableString() : null;
            leaderId = -1;
            leaderEpoch = -1;
            in.endStruct(this::readHint);
            return new Result(
                    partition,
                    error,
                    baseOffset,
                    logAppendTimeMs,
                    logStartOffset,
                    recordErrors,
                    message,
                    leaderId,
                    leaderEpoch);
        }

        private void readHint(int tag, WireReader field) {
            if (tag == CURRENT_LEADER_TAG) {
                leaderId = field.int32();
                leaderEpoch = field.int32();
            }
        }
    }
}
