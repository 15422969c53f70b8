package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of each retry in the shape that alerts already match, but only a few times a second if they never run out. */
public final class RetryLog {
    private static final Logger LOG = LoggerFactory.getLogger(RetryLog.class);
    private static final long SPACING_NS = 400 * Nanos.PER_MS;

    private final EngineContext context;
    private long quietUntilNs;

    public RetryLog(EngineContext context) {
        this.context = context;
    }

    public void retrying(TopicPartition partition, int attemptsLeft, ErrorCode error) {
        boolean bounded = context.settings().delivery().retries() < Integer.MAX_VALUE
                && context.settings().spool() == null;
        if (bounded || context.now() >= quietUntilNs) {
            quietUntilNs = context.now() + SPACING_NS;
            LOG.warn(
                    "[Producer clientId={}] Could not write to topic-partition {}, retrying ({} attempts left). Error: {}",
                    context.settings().clientId(),
                    partition,
                    attemptsLeft,
                    error);
        }
    }
}
