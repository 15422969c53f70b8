package dev.waybill.internal.engine.produce;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** How one attempt to write a batch ended. */
sealed interface Attempt {
    ErrorCode error();

    boolean mayHaveWritten();

    default boolean succeeded() {
        return ProduceErrorPolicy.to(error()).action() == ProduceErrorPolicy.Action.SUCCEED;
    }

    default long baseOffset() {
        return -1;
    }

    default long appendTimeMs() {
        return -1;
    }

    /**
     * The broker answered.
     *
     * @param brokerVersion the highest version of Produce that it speaks
     * @param endpoints those of any new leaders that it named
     */
    record Answered(Endpoint broker, short brokerVersion, Produce.Result result, List<Endpoint> endpoints)
            implements Attempt {
        @Override
        public ErrorCode error() {
            return result.error();
        }

        @Override
        public boolean mayHaveWritten() {
            return ProduceErrorPolicy.to(error()).mayHaveWritten();
        }

        @Override
        public long baseOffset() {
            return error() == ErrorCode.NONE ? result.baseOffset() : -1;
        }

        @Override
        public long appendTimeMs() {
            return result.logAppendTimeMs();
        }
    }

    /** With acks=0 the socket has taken it, which is all that will ever be known. */
    record HandedOver() implements Attempt {
        @Override
        public ErrorCode error() {
            return ErrorCode.NONE;
        }

        @Override
        public boolean mayHaveWritten() {
            return true;
        }
    }

    /** The connection closed before an answer. */
    record Lost(KafkaException cause, boolean mayHaveWritten) implements Attempt {
        @Override
        public ErrorCode error() {
            return cause instanceof TimeoutException ? ErrorCode.REQUEST_TIMED_OUT : ErrorCode.NETWORK_EXCEPTION;
        }
    }
}
