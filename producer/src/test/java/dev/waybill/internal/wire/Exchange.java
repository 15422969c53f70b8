package dev.waybill.internal.wire;

import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.RequestUtils;

/** One request and its reply, each both as Waybill's record and as Kafka's own message with the same meaning. */
record Exchange<R>(short version, Request<R> call, ApiMessage kafkaCall, R reply, ApiMessage kafkaReply) {
    static final int CORRELATION_ID = 0x01020304;

    /** The reply's frame as Kafka writes it, without the length. */
    ByteBuffer replyFrame() {
        short headerVersion = ApiKeys.forId(call.api().key()).responseHeaderVersion(version);
        return RequestUtils.serialize(
                new ResponseHeaderData().setCorrelationId(CORRELATION_ID), headerVersion, kafkaReply, version);
    }

    R decode(ByteBuffer frame) {
        return Frames.decode(call, version, CORRELATION_ID, frame);
    }
}
