package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.FailureLog;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Clock;
import org.jspecify.annotations.Nullable;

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
    public final @Nullable SpoolEntrance spool;

    /** Where batches are announced: to the spool if there is one, else to the engine. */
    public final Mailbox batchMailbox;

    /** Makes it empty. After each run of {@code wakeUp} the engine must be given a turn. */
    public SharedState(
            Settings settings,
            Clock clock,
            CallbackExecutor callbacks,
            ProducerListener listener,
            Runnable wakeUp,
            SpoolEntrance.@Nullable Setup spoolSetup) {
        this.settings = settings;
        this.clock = clock;
        this.callbacks = callbacks;
        this.listener = listener;
        mailbox = new Mailbox(wakeUp);
        failureLog = new FailureLog(settings.clientId(), wakeUp);
        incomplete = new IncompleteBatches(clock, callbacks, listener, failureLog);
        // Only an explicit linger is long enough to be worth ending for a sender that waits.
        boolean lingers = settings.batching().lingerNs() > 0;
        // The other half of a spool's memory is for records that are on disk already.
        long budgetBytes = settings.batching().memoryBytes() / (spoolSetup == null ? 1 : 2);
        budget = new MemoryBudget(budgetBytes, clock, callbacks, lingers ? wakeUp : () -> {});
        sendState = new SendState(incomplete, mailbox, this::releaseWaiters);
        metadata = new ProducerMetadata(settings.delivery(), clock, sendState, mailbox, listener);
        failures = new FailurePolicy(settings.delivery().stopOnFailure(), sendState, incomplete, mailbox);
        spool = spoolSetup == null
                ? null
                : new SpoolEntrance(spoolSetup, settings, incomplete, sendState, metadata, listener);
        batchMailbox = spool == null ? mailbox : spool.mailbox;
        RecordAccumulator accumulator =
                new RecordAccumulator(settings, budget, incomplete, sendState, batchMailbox, listener);
        appender = new RecordAppender(
                settings, accumulator, metadata, failures, sendState, incomplete, budget, mailbox, spool);
    }

    private void releaseWaiters() {
        budget.close();
        metadata.releaseWaiters();
        if (spool != null) {
            spool.releaseWaiters();
        }
    }
}
