package dev.waybill.bench.driver;

import dev.waybill.WaybillProducer;
import dev.waybill.bench.plan.Corpus.Cursor;
import dev.waybill.bench.plan.SendPattern;
import dev.waybill.delivery.TopicWriter;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends flat out through a {@link TopicWriter} for each thread. */
final class WriterClient implements Client, TopicWriter.Listener {
    private final WaybillProducer<byte[], byte[]> producer;
    private final Job job;

    WriterClient(WaybillProducer<byte[], byte[]> producer, Job job) {
        this.producer = producer;
        this.job = job;
    }

    @Override
    public int threads() {
        return job.threads();
    }

    @Override
    public long send(int thread, SendPattern pattern, BooleanSupplier running) {
        TopicWriter writer = producer.writer(job.topic()).listener(this);
        Cursor cursor = job.cursor(thread);
        long sent = 0;
        for (; running.getAsBoolean(); sent += BURST) {
            burst(writer, cursor, sent);
        }
        return sent;
    }

    private static void burst(TopicWriter writer, Cursor cursor, long firstId) {
        for (int i = 0; i < BURST; i++) {
            byte[] key = cursor.nextKey();
            byte[] value = cursor.nextValue();
            writer.key(key, 0, key.length).write(firstId + i, value, 0, value.length);
        }
    }

    @Override
    public void onWritten(int partition, int count) {
        job.completions().written(count);
    }

    @Override
    public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
        job.completions().completed(error);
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
