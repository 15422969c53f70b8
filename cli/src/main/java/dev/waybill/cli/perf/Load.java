package dev.waybill.cli.perf;

import dev.waybill.cli.client.FailedCommit;
import dev.waybill.delivery.Outcome;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Sends the records on schedule, in transactions or not, and gives every verdict to the stats. */
final class Load {
    private final Producer<byte[], byte[]> producer;
    private final Records records;
    private final Schedule schedule;
    private final PerfStats stats;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private long startNs;
    private long sent;

    Load(Producer<byte[], byte[]> producer, Records records, Schedule schedule, PerfStats stats) {
        this.producer = producer;
        this.records = records;
        this.schedule = schedule;
        this.stats = stats;
    }

    /** Returns when every record that was sent has its verdict. An error that ends the run early goes to the stats. */
    void run(@Nullable Duration transactionLength) throws InterruptedException {
        try {
            // Finding the cluster is not part of the measurement.
            producer.partitionsFor(records.topic());
            if (transactionLength != null) {
                producer.initTransactions();
            }
            startNs = System.nanoTime();
            stats.start(startNs);
            if (transactionLength == null) {
                sendFor(Long.MAX_VALUE);
                producer.flush();
            } else {
                while (hasMore()) {
                    transact(transactionLength);
                }
            }
        } catch (KafkaException | IllegalStateException e) {
            if (!isStopped()) {
                stats.endedBy(e);
                producer.close(Duration.ZERO);
            }
        }
        stats.finish(sent);
    }

    /** Ends the run from another thread. Closing the producer also frees a sender that waits for room. */
    void stop(Duration drain) {
        stopped.countDown();
        producer.close(drain);
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private boolean hasMore() {
        return sent < schedule.records() && !isStopped();
    }

    // The callback reports the record's fate, so its future is not needed.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void sendFor(long lengthNs) throws InterruptedException {
        long beganNs = System.nanoTime();
        long nowNs = beganNs;
        do {
            long index = sent;
            ProducerRecord<byte[], byte[]> record = records.make(index);
            long dueNs = schedule.dueNs(index, startNs, nowNs);
            if (dueNs - nowNs > 0 && stopped.await(dueNs - nowNs, TimeUnit.NANOSECONDS)) {
                return;
            }
            int bytes = record.value().length;
            producer.send(record, (metadata, error) -> stats.verdict(index, bytes, dueNs, error));
            sent++;
            nowNs = System.nanoTime();
        } while (hasMore() && nextSendNs(nowNs) - beganNs < lengthNs);
    }

    private long nextSendNs(long nowNs) {
        return nowNs + Math.max(0, schedule.dueNs(sent, startNs, nowNs) - nowNs);
    }

    private void transact(Duration length) throws InterruptedException {
        producer.beginTransaction();
        stats.beginTransaction();
        sendFor(TimeUnit.NANOSECONDS.convert(length));
        if (isStopped()) {
            return;
        }
        try {
            producer.commitTransaction();
            stats.committed();
        } catch (KafkaException e) {
            if (FailedCommit.outcome(e, this::abort) == Outcome.UNKNOWN) {
                stats.commitInDoubt();
            }
            throw e;
        }
    }

    private void abort() {
        try {
            producer.abortTransaction();
        } catch (KafkaException | IllegalStateException e) {
            // Nobody can commit it now, and the broker aborts it at its timeout.
        }
    }
}
