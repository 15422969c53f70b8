package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.FailureLog;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;

/**
 * Everything that callers and the engine both use, put together. Only those two hold it: its parts know each other
 * through their constructors, in this order, and never through this.
 */
public final class SharedState {
    public final Settings settings;
    public final Clock clock;
    public final CallbackExecutor callbacks;
    public final ProducerListener listener;
    public final Mailbox mailbox;
    public final FailureLog failureLog;
    public final IncompleteBatches incomplete;
    public final MemoryBudget budget;
    public final SendState sendState;
    public final ProducerMetadata metadata;
    public final FailurePolicy failures;
    public final RecordAppender appender;

    /** Makes it empty. After each run of {@code wakeUp} the engine must be given a turn. */
    public SharedState(
            Settings settings, Clock clock, CallbackExecutor callbacks, ProducerListener listener, Runnable wakeUp) {
        this.settings = settings;
        this.clock = clock;
        this.callbacks = callbacks;
        this.listener = listener;
        mailbox = new Mailbox(wakeUp);
        failureLog = new FailureLog(settings.clientId(), wakeUp);
        incomplete = new IncompleteBatches(clock, callbacks, listener, failureLog);
        // Only an explicit linger is long enough to be worth ending for a sender that waits.
        boolean lingers = settings.batching().lingerNs() > 0;
        budget = new MemoryBudget(settings.batching().memoryBytes(), clock, callbacks, lingers ? wakeUp : () -> {});
        sendState = new SendState(incomplete, mailbox, this::releaseWaiters);
        metadata = new ProducerMetadata(settings.delivery(), clock, sendState, mailbox, listener);
        failures = new FailurePolicy(settings.delivery().stopOnFailure(), sendState, incomplete, mailbox);
        RecordAccumulator accumulator =
                new RecordAccumulator(settings, budget, incomplete, sendState, mailbox, listener);
        appender = new RecordAppender(
                settings.batching(), accumulator, metadata, failures, sendState, incomplete, budget, mailbox);
    }

    private void releaseWaiters() {
        budget.close();
        metadata.releaseWaiters();
    }
}
