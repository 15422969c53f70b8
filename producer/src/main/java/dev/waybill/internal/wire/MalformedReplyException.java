package dev.waybill.internal.wire;

import org.apache.kafka.common.KafkaException;

/** A peer sent bytes that are not a well-formed answer to the request, so its connection cannot be trusted. */
public final class MalformedReplyException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public MalformedReplyException(String message) {
        super(message);
    }
}
