package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Corpus.Cursor;
import dev.waybill.bench.plan.SendPattern;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends through Kafka's {@code Producer} interface, so that Waybill and KafkaProducer run the very same loops. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks hear each verdict.
class ProducerClient implements Client {
    private final Producer<byte[], byte[]> producer;
    private final Job job;
    private final Completions completions;
    private final Callback count;
    private boolean touched;

    ProducerClient(Producer<byte[], byte[]> producer, Job job) {
        this.producer = producer;
        this.job = job;
        this.completions = job.completions();
        this.count = (metadata, error) -> completions.completed(error);
    }

    @Override
    public int threads() {
        return job.threads();
    }

    @Override
    public long send(int thread, SendPattern pattern, BooleanSupplier running)
            throws InterruptedException, ExecutionException {
        Cursor cursor = job.cursor(thread);
        return switch (pattern) {
            case FLAT_OUT -> flatOut(cursor, running);
            case ONE_AT_A_TIME -> oneAtATime(() -> next(cursor), running);
            case ONE_PARTITION -> touchEveryPartition(cursor) + oneAtATime(() -> next(cursor, 0), running);
            case STEADY -> steady(cursor, running);
            case IDLE -> 0;
        };
    }

    private long flatOut(Cursor cursor, BooleanSupplier running) {
        long sent = 0;
        for (; running.getAsBoolean(); sent += BURST) {
            burst(cursor);
        }
        return sent;
    }

    private void burst(Cursor cursor) {
        for (int i = 0; i < BURST; i++) {
            producer.send(next(cursor), count);
        }
    }

    private long oneAtATime(Supplier<ProducerRecord<byte[], byte[]>> records, BooleanSupplier running)
            throws InterruptedException, ExecutionException {
        long sent = 0;
        for (; running.getAsBoolean(); sent++) {
            long startNs = System.nanoTime();
            producer.send(records.get()).get();
            completions.completed(null, startNs);
        }
        return sent;
    }

    /** Does so once, which falls in the warm-up. */
    private long touchEveryPartition(Cursor cursor) {
        if (touched) {
            return 0;
        }
        touched = true;
        int partitions = producer.partitionsFor(job.topic()).size();
        for (int partition = 0; partition < partitions; partition++) {
            producer.send(next(cursor, partition), count);
        }
        return partitions;
    }

    /** Sleeps until each record is due: spinning would cost more CPU than any client does. */
    private long steady(Cursor cursor, BooleanSupplier running) {
        long startNs = System.nanoTime();
        long sent = 0;
        for (; running.getAsBoolean(); sent++) {
            sendWhenDue(cursor, startNs + sent * SendPattern.STEADY_INTERVAL_NS);
        }
        return sent;
    }

    private void sendWhenDue(Cursor cursor, long dueNs) {
        for (long earlyNs = dueNs - System.nanoTime(); earlyNs > 0; earlyNs = dueNs - System.nanoTime()) {
            LockSupport.parkNanos(earlyNs);
        }
        producer.send(next(cursor), (metadata, error) -> completions.completed(error, dueNs));
    }

    private ProducerRecord<byte[], byte[]> next(Cursor cursor) {
        return new ProducerRecord<>(job.topic(), cursor.nextKey(), cursor.nextValue());
    }

    private ProducerRecord<byte[], byte[]> next(Cursor cursor, int partition) {
        return new ProducerRecord<>(job.topic(), partition, cursor.nextKey(), cursor.nextValue());
    }

    @Override
    public void flush() {
        producer.flush();
    }

    @Override
    public void close() {
        producer.close();
    }
}
