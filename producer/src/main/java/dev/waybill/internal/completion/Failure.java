package dev.waybill.internal.completion;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link DeliveryFailure}. */
public final class Failure extends DeliveryFailure {
    private static final long serialVersionUID = 1L;
    private static final int NO_BROKER = -1;

    private final Outcome outcome;
    private final int attempts;
    private final int broker;
    private final @Nullable String lastError;
    private final boolean recordRefused;
    private final transient @Nullable Supplier<CompletionStage<Void>> room;

    private Failure(
            Outcome outcome,
            int attempts,
            int broker,
            @Nullable String lastError,
            boolean recordRefused,
            @Nullable Supplier<CompletionStage<Void>> room) {
        this(describe(outcome, attempts, broker, lastError), outcome, attempts, broker, lastError, recordRefused, room);
    }

    private Failure(
            String message,
            Outcome outcome,
            int attempts,
            int broker,
            @Nullable String lastError,
            boolean recordRefused,
            @Nullable Supplier<CompletionStage<Void>> room) {
        super(message);
        this.outcome = outcome;
        this.attempts = attempts;
        this.broker = broker;
        this.lastError = lastError;
        this.recordRefused = recordRefused;
        this.room = room;
    }

    /** For a record that never left the producer. */
    public static Failure unsent(boolean recordRefused) {
        return new Failure(Outcome.NOT_WRITTEN, 0, NO_BROKER, null, recordRefused, null);
    }

    /** For a record that found no room. The stage is made on request, so that ignored failures leave nothing behind. */
    public static Failure noRoom(Supplier<CompletionStage<Void>> room) {
        return new Failure(Outcome.NOT_WRITTEN, 0, NO_BROKER, null, false, room);
    }

    /** For a record that the engine had taken over. The broker is negative if there was no attempt. */
    public static Failure after(
            Outcome outcome, int attempts, int broker, @Nullable String lastError, boolean recordRefused) {
        return new Failure(outcome, attempts, broker, lastError, recordRefused, null);
    }

    /** For all the records of a transaction whose commit threw. */
    public static Failure ofCommit(Outcome outcome) {
        String meaning = outcome == Outcome.UNKNOWN
                ? "UNKNOWN: the transaction may have been committed, or may still be"
                : "NOT_WRITTEN: the transaction is not committed and never will be";
        return new Failure(meaning, outcome, 0, NO_BROKER, null, false, null);
    }

    /** For a record whose history was lost with the engine. */
    static Failure unknown() {
        return new Failure(Outcome.UNKNOWN, 0, NO_BROKER, null, false, null);
    }

    /** Adds this to the exception, unless it has a failure already, and returns the exception. */
    public <E extends Throwable> E attachTo(E error) {
        if (Arrays.stream(error.getSuppressed()).noneMatch(Failure.class::isInstance)) {
            error.addSuppressed(this);
        }
        return error;
    }

    private static String describe(Outcome outcome, int attempts, int broker, @Nullable String lastError) {
        String meaning = outcome == Outcome.UNKNOWN
                ? "UNKNOWN: the record may be in the log, so sending it again may duplicate it"
                : "NOT_WRITTEN: the record is not in the log and never will be";
        if (attempts == 0) {
            return meaning;
        }
        return meaning + " (attempts: " + attempts + ", broker: " + broker
                + (lastError == null ? "" : ", last error: " + lastError) + ")";
    }

    @Override
    public Outcome outcome() {
        return outcome;
    }

    @Override
    public int attempts() {
        return attempts;
    }

    @Override
    public OptionalInt broker() {
        return broker < 0 ? OptionalInt.empty() : OptionalInt.of(broker);
    }

    @Override
    public Optional<String> lastError() {
        return Optional.ofNullable(lastError);
    }

    @Override
    public boolean recordRefused() {
        return recordRefused;
    }

    @Override
    public Optional<CompletionStage<Void>> whenRoom() {
        return Optional.ofNullable(room).map(Supplier::get);
    }
}
