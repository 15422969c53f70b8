package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;
import dev.waybill.delivery.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sending at the prompt: each line is answered with where it landed, or why it did not. */
public final class InteractiveDelivery implements Delivery {
    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Output screen;

    /** The answers go to {@code screen}. */
    public InteractiveDelivery(Connection connection, OutcomeCounter outcomes, Output screen) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.screen = screen;
    }

    @Override
    public void send(Entry entry) {
        CompletableFuture<RecordMetadata> verdict = connection.producer().sendAsync(entry.toRecord());
        try {
            RecordMetadata place = verdict.join();
            connection.acknowledged(1);
            outcomes.written(1);
            String offset = place.hasOffset() ? "offset " + place.offset() : "unconfirmed";
            screen.println(
                    Style.GOOD, connection.spools() ? "  on disk" : "  partition " + place.partition() + ", " + offset);
        } catch (CompletionException e) {
            fail(entry, Cause.of(e));
        }
    }

    @Override
    public void refuse(Entry entry, String problem) {
        fail(entry, Cause.local(problem));
    }

    private void fail(Entry entry, Cause cause) {
        outcomes.reject(entry, cause);
        String verdict = cause.outcome() == Outcome.UNKNOWN ? "  may or may not be written: " : "  not written: ";
        screen.println(Style.BAD, verdict + cause.words());
    }

    @Override
    public void finish(boolean inputEnded) {}
}
