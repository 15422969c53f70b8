package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.delivery.TopicWriter;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The usual way of sending: each record stands or falls alone. */
public final class DirectDelivery implements Delivery {
    private static final String GAVE_UP = "nothing was being acknowledged";
    private static final Cause NOT_TRIED = Cause.local("not sent, because " + GAVE_UP);

    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Stop stop;
    private final GiveUpPolicy giveUpPolicy;
    private final boolean oneAtATime;
    private final Writers writers;
    private volatile boolean gaveUp;

    /** With {@code oneAtATime}, each record has its verdict before the next is read. */
    public DirectDelivery(
            Connection connection, OutcomeCounter outcomes, Stop stop, GiveUpPolicy giveUpPolicy, boolean oneAtATime) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.stop = stop;
        this.giveUpPolicy = giveUpPolicy;
        this.oneAtATime = oneAtATime;
        this.writers = new Writers(connection, new Verdicts());
    }

    @Override
    public void send(Entry entry) {
        // A line that has left a pipe exists nowhere else, so it is still counted and saved.
        if (gaveUp) {
            outcomes.reject(entry, NOT_TRIED);
            return;
        }
        try {
            writers.write(entry);
        } catch (RuntimeException e) {
            outcomes.reject(entry, Cause.of(e));
            giveUp();
        }
        if (oneAtATime) {
            connection.producer().flush();
        }
    }

    @Override
    public void refuse(Entry entry, String problem) {
        outcomes.reject(entry, Cause.local(problem));
    }

    @Override
    public void finish(boolean inputEnded) {
        connection.producer().flush();
    }

    private void giveUp() {
        gaveUp = true;
        stop.drain(GAVE_UP);
    }

    private final class Verdicts implements TopicWriter.Listener {
        @Override
        public void onWritten(int partition, int count) {
            connection.acknowledged(count);
            outcomes.written(count);
        }

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
            outcomes.reject(Entry.of(id, record), Cause.of(error));
            if (giveUpPolicy.shouldGiveUp(error, connection.lastProgressNs(), System.nanoTime())) {
                giveUp();
            }
        }
    }
}
