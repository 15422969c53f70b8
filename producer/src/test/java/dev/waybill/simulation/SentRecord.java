package dev.waybill.simulation;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.simulation.world.Payload;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One record as the application knows it: what it sent, when, and what it was told. */
final class SentRecord {
    /** The ways to send a record and hear its verdict. */
    enum Via {
        CALLBACK,
        FUTURE,
        ASYNC,
        WRITER
    }

    final int id;
    final Via via;
    final ProducerRecord<byte[], byte[]> record;
    final boolean fromCallback;
    final long sentNs;

    /** Whether it entered {@code send} some time before it reached the buffer, like a record of a descheduled thread. */
    boolean backdated;

    /** Whether the call that sent it has returned. */
    boolean accepted;

    /** Whether that call threw, which reports leave uncounted. */
    boolean thrown;

    /** Whether its verdict came before that call returned. */
    boolean decidedInSend;

    long decidedNs = -1;
    int partition = -1;
    long offset = -1;
    Throwable error;

    SentRecord(int id, Via via, ProducerRecord<byte[], byte[]> record, boolean fromCallback, long sentNs) {
        this.id = id;
        this.via = via;
        this.record = record;
        this.fromCallback = fromCallback;
        this.sentNs = sentNs;
    }

    boolean isDecided() {
        return decidedNs >= 0;
    }

    boolean succeeded() {
        return isDecided() && error == null;
    }

    boolean failedAs(Outcome outcome) {
        return error != null && failure().outcome() == outcome;
    }

    DeliveryFailure failure() {
        return DeliveryFailure.of(error).orElseThrow();
    }

    boolean isInvalid() {
        return Payload.isInvalid(ByteBuffer.wrap(record.value()));
    }

    /** Whether order between the two is promised, which it is for one thread's records. */
    boolean precedes(SentRecord other) {
        return id < other.id
                && fromCallback == other.fromCallback
                && record.topic().equals(other.record.topic());
    }

    @Override
    public String toString() {
        String verdict = !isDecided()
                ? "no verdict"
                : error == null
                        ? "written to " + record.topic() + "-" + partition + "@" + offset
                        : DeliveryFailure.of(error)
                                        .map(DeliveryFailure::outcome)
                                        .orElse(null) + ", " + error;
        return "record " + id + " (" + verdict + ")";
    }
}
