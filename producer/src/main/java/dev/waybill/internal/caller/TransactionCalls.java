package dev.waybill.internal.caller;

import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.engine.producerid.TransactionState;
import dev.waybill.internal.model.ProducerListener.Wait;
import dev.waybill.internal.model.StringLimit;
import dev.waybill.internal.support.Nanos;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The blocking face of transactions. A call that times out or is interrupted goes on, and can be made again. */
public final class TransactionCalls {
    private final RecordAccumulator accumulator;
    private final @Nullable TransactionState state;

    /** Makes the calls. Without a state, which means without a transactional id, each of them throws. */
    public TransactionCalls(RecordAccumulator accumulator, @Nullable TransactionState state) {
        this.accumulator = accumulator;
        this.state = state;
    }

    public void init() {
        call("initTransactions", Wait.TXN_INIT, TransactionState::init);
    }

    public void begin() {
        long fromNs = accumulator.clock().nanos();
        state().begin();
        accumulator.listener().waited(Wait.TXN_BEGIN, accumulator.clock().nanos() - fromNs);
    }

    public void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable ConsumerGroupMetadata group) {
        if (group == null) {
            throw new IllegalArgumentException("The consumer group metadata must not be null");
        }
        if (group.generationId() > 0 && group.memberId().isEmpty()) {
            throw new IllegalArgumentException("The group metadata has a generation but no member id: " + group);
        }
        checkLength("The group id", group.groupId());
        offsets.forEach((partition, offset) -> {
            checkLength("An offset's topic", partition.topic());
            checkLength("An offset's metadata", offset.metadata());
        });
        call("sendOffsetsToTransaction", Wait.TXN_SEND_OFFSETS, open -> open.sendOffsets(offsets, group));
    }

    private static void checkLength(String what, String text) {
        if (!StringLimit.fits(Objects.requireNonNull(text, what))) {
            throw new IllegalArgumentException(what + StringLimit.TOO_LONG);
        }
    }

    public void commit() {
        accumulator.incomplete().callbacks().forbid("commitTransaction()");
        call("commitTransaction", Wait.TXN_COMMIT, TransactionState::commit);
    }

    public void abort() {
        call("abortTransaction", Wait.TXN_ABORT, TransactionState::abort);
    }

    private void call(String name, Wait wait, Function<TransactionState, CompletableFuture<Void>> start) {
        long fromNs = accumulator.clock().nanos();
        long limitNs = accumulator.settings().delivery().maxBlockNs();
        CompletableFuture<Void> result = start.apply(state());
        try {
            await(result, limitNs);
            awaitCallbacks(wait, fromNs + limitNs);
            state().acknowledge(result);
        } catch (ExecutionException failed) {
            state().acknowledge(result);
            throw failed.getCause() instanceof KafkaException cause
                    ? Exceptions.copyOf(cause)
                    : new KafkaException(failed);
        } catch (java.util.concurrent.TimeoutException late) {
            throw new TimeoutException(name + " did not finish within max.block.ms (" + Nanos.toMs(limitNs)
                    + "). It goes on, and may be called again. It is waiting for " + state().waitingFor());
        } catch (InterruptedException interrupted) {
            throw new InterruptException(name + " was interrupted. It goes on, and may be called again.", interrupted);
        } finally {
            accumulator.listener().waited(wait, accumulator.clock().nanos() - fromNs);
        }
    }

    private void await(CompletableFuture<Void> result, long limitNs)
            throws InterruptedException, ExecutionException, java.util.concurrent.TimeoutException {
        if (!result.isDone()) {
            CountDownLatch done = new CountDownLatch(1);
            var unused = result.whenComplete((nothing, failure) -> done.countDown());
            accumulator.clock().await(done, limitNs);
        }
        result.get(0, TimeUnit.NANOSECONDS);
    }

    /** A transaction that has ended has run its callbacks, unless they outlast the call's time. */
    private void awaitCallbacks(Wait wait, long deadlineNs) throws InterruptedException {
        boolean ends = wait == Wait.TXN_COMMIT || wait == Wait.TXN_ABORT;
        if (ends && !accumulator.incomplete().callbacks().isCurrent()) {
            Flusher.await(accumulator.incomplete().unfinished(), deadlineNs);
        }
    }

    private TransactionState state() {
        if (state == null) {
            throw new IllegalStateException("Transactions need a transactional.id in the producer's configuration");
        }
        return state;
    }
}
