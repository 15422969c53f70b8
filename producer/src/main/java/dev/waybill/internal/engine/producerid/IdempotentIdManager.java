package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.batch.ProducerId;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** A producer with an id and no transactions. It raises its own epoch, and asks for a new id when those run out. */
public final class IdempotentIdManager extends ProducerIdManager implements ResponseHandler<InitProducerId.Reply> {
    private final ControlChannel control;
    private ProducerId producer = ProducerId.NONE;
    private int clusterReplacements;

    /** True from the start, so that the id is usually there before the first record. */
    private boolean wanted = true;

    private boolean asking;
    private int failures;
    private long notBeforeNs;
    private @Nullable String lastError;

    public IdempotentIdManager(EngineContext context, ControlChannel control) {
        super(context);
        this.control = control;
        control.onRefusal(this::connectionRefused);
    }

    @Override
    public ProducerId producer() {
        return producer;
    }

    @Override
    public boolean admits(TopicPartition partition) {
        if (clusterReplacements != context.cluster().replacements()) {
            // Another cluster may have given the same id to someone else.
            clusterReplacements = context.cluster().replacements();
            producer = ProducerId.NONE;
        }
        boolean hasId = !producer.equals(ProducerId.NONE);
        if (!hasId && !wanted) {
            wanted = true;
            context.timers().again();
        }
        return hasId;
    }

    @Override
    public String waitingFor() {
        String trouble = lastError != null ? lastError : control.trouble();
        return "a producer id" + (trouble == null ? "" : ": " + trouble);
    }

    @Override
    public void renew(ProducerId invalid) {
        if (invalid.equals(producer)) {
            producer = invalid.epoch() == Short.MAX_VALUE
                    ? ProducerId.NONE
                    : new ProducerId(invalid.id(), (short) (invalid.epoch() + 1));
        }
    }

    @Override
    public void work() {
        if (isHalted() || asking || !context.timers().reached(notBeforeNs)) {
            return;
        }
        stopRefusing();
        Connection connection = wanted ? control.connection() : null;
        if (connection != null) {
            asking = true;
            connection.send(new InitProducerId.Call(null, Integer.MAX_VALUE, -1, (short) -1), this);
        }
    }

    @Override
    public void onReply(InitProducerId.Reply reply) {
        asking = false;
        if (reply.error() == ErrorCode.NONE) {
            producer = new ProducerId(reply.producerId(), reply.epoch());
            clusterReplacements = context.cluster().replacements();
            wanted = false;
            failures = 0;
            lastError = null;
            changed();
            return;
        }
        lastError = ErrorAdvice.explain(reply.error(), null);
        notBeforeNs = context.retryTime(failures++);
        if (!reply.error().isRetriable()) {
            giveUpForNow(reply.error().exception("The cluster refused a producer id: " + lastError));
        }
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        asking = false;
        lastError = null;
        notBeforeNs = context.retryTime(failures++);
        if (cause instanceof UnsupportedVersionException) {
            giveUpForNow(new UnsupportedVersionException(
                    "Cannot get a producer id, without which only enable.idempotence=false works: "
                            + cause.getMessage()));
        }
    }

    private void connectionRefused(KafkaException cause) {
        if (wanted) {
            notBeforeNs = context.retryTime(failures++);
            giveUpForNow(cause);
        }
    }

    /** Fails the records that wait. The next one asks again, since the right may have been granted by then. */
    private void giveUpForNow(KafkaException cause) {
        wanted = false;
        notBeforeNs = Math.max(notBeforeNs, context.now() + 1);
        refuse(cause);
    }
}
