package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Cause;
import dev.waybill.cli.produce.report.Ledger;
import dev.waybill.delivery.TopicWriter;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The usual way of sending: each record stands or falls alone. */
public final class DirectDelivery implements Delivery {
    private static final String GAVE_UP = "nothing was being acknowledged";
    private static final Cause NOT_TRIED = Cause.local("not sent, because " + GAVE_UP);

    private final Connection connection;
    private final Ledger ledger;
    private final Stop stop;
    private final Patience patience;
    private final boolean oneAtATime;
    private final Writers writers;
    private volatile boolean gaveUp;

    /** With {@code oneAtATime}, each record has its verdict before the next is read. */
    public DirectDelivery(Connection connection, Ledger ledger, Stop stop, Patience patience, boolean oneAtATime) {
        this.connection = connection;
        this.ledger = ledger;
        this.stop = stop;
        this.patience = patience;
        this.oneAtATime = oneAtATime;
        this.writers = new Writers(connection, new Verdicts());
    }

    @Override
    public void send(Entry entry) {
        // A line that has left a pipe exists nowhere else, so it is still counted and saved.
        if (gaveUp) {
            ledger.reject(entry, NOT_TRIED);
            return;
        }
        try {
            writers.write(entry);
        } catch (RuntimeException e) {
            ledger.reject(entry, Cause.of(e));
            giveUp();
        }
        if (oneAtATime) {
            connection.producer().flush();
        }
    }

    @Override
    public void refuse(Entry entry, String problem) {
        ledger.reject(entry, Cause.local(problem));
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
            ledger.written(count);
        }

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
            ledger.reject(Entry.of(id, record), Cause.of(error));
            if (patience.isExhaustedBy(error, connection.lastProgressNs(), System.nanoTime())) {
                giveUp();
            }
        }
    }
}
