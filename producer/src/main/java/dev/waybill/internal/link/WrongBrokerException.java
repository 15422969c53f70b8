package dev.waybill.internal.link;

import org.apache.kafka.common.KafkaException;

/** An address now belongs to another broker or cluster than metadata said, so the producer must bootstrap again. */
public final class WrongBrokerException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public WrongBrokerException(String message) {
        super(message);
    }
}
