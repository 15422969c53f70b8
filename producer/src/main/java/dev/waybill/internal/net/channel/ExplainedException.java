package dev.waybill.internal.net.channel;

import java.io.IOException;
import org.apache.kafka.common.KafkaException;

/** An I/O failure that was understood where it arose, and carries what the engine is to be told. */
public final class ExplainedException extends IOException {
    private static final long serialVersionUID = 1L;

    private final KafkaException explanation;

    public ExplainedException(KafkaException explanation) {
        super(explanation);
        this.explanation = explanation;
    }

    public KafkaException explanation() {
        return explanation;
    }
}
