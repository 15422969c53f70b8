package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.TopicWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A writer of byte ranges keeps the same promises as {@code send}. */
class TopicWriterTest extends OnKafka {
    private record Failed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {}

    private final Map<Integer, Integer> writtenByPartition = new ConcurrentHashMap<>();
    private final List<Failed> failed = new CopyOnWriteArrayList<>();
    private final TopicWriter.Listener listener = new TopicWriter.Listener() {
        @Override
        public void onWritten(int partition, int count) {
            writtenByPartition.merge(partition, count, Integer::sum);
        }

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
            failed.add(new Failed(id, record, error));
        }
    };

    @Test
    void rangesAreCopiedAndEachRecordStartsAfresh() {
        createTopic(2);
        WaybillProducer<String, String> producer = producer();
        TopicWriter writer = producer.writer(name).listener(listener);
        byte[] line = "key|name|header|value".getBytes(UTF_8);
        writer.partition(1)
                .timestamp(1234)
                .key(line, 0, 3)
                .header(line, 4, 4, line, 9, 6)
                .write(1, line, 16, 5);
        Arrays.fill(line, (byte) '?');
        writer.partition(1).write(2, null, 0, 0);
        producer.flush();

        List<ConsumerRecord<byte[], byte[]>> read = kafka.read(name);
        assertThat(Topics.values(read)).containsExactly("value", null);
        assertThat(read.get(0).key()).asString(UTF_8).isEqualTo("key");
        assertThat(read.get(0).timestamp()).isEqualTo(1234);
        assertThat(read.get(0).headers().lastHeader("name").value())
                .asString(UTF_8)
                .isEqualTo("header");
        assertThat(read.get(1).key()).isNull();
        assertThat(read.get(1).headers()).isEmpty();
        assertThat(read.get(1).timestamp()).isGreaterThan(1234);
        assertThat(writtenByPartition).isEqualTo(Map.of(1, 2));
    }

    @Test
    void writersAndSendShareOneOrderAndEachWriterHearsOnlyOfItsOwn() {
        createTopic(3);
        WaybillProducer<String, String> producer = producer();
        closeLater(produces().times(2).dropReply());
        List<TopicWriter> writers = List.of(producer.writer(name).listener(listener), producer.writer(name));
        List<String> values = numbered(9000, 50);
        for (int i = 0; i < values.size(); i++) {
            if (i % 3 == 2) {
                producer.send(new ProducerRecord<>(name, "key", values.get(i)));
            } else {
                write(writers.get(i % 3), i, "key", values.get(i));
            }
        }

        assertThat(producer.flush(PATIENCE)).isEqualTo(new FlushReport(9000, 0, 0, 0));
        assertThat(stored()).isEqualTo(values);
        assertThat(writtenByPartition.values()).containsExactly(3000);
    }

    @Test
    void eachFailedRecordIsIdentifiedAndHandedBack() {
        createTopic(1, "cleanup.policy=compact");
        WaybillProducer<String, String> producer =
                producer("linger.ms=60000", "max.request.size=1000", "compression.type=zstd");
        TopicWriter writer = producer.writer(name).listener(listener);
        write(writer, 10, "a", "good");
        write(writer, 11, null, "no key");
        write(writer, 12, "b", "x".repeat(2000));
        assertThat(failed).map(Failed::id).as("refused before write returned").containsExactly(12L);
        write(writer, 13, "c", "good too");
        producer.flush();

        assertThat(failed).map(Failed::id).containsExactly(12L, 11L);
        assertFails(failed.get(0).error()).with(RecordTooLargeException.class).as(NOT_WRITTEN);
        assertFails(failed.get(1).error())
                .with(InvalidRecordException.class)
                .as(NOT_WRITTEN)
                .forItsOwnFault(true);
        assertThat(failed.get(1).record().value()).asString(UTF_8).isEqualTo("no key");
        assertThat(writtenByPartition).isEqualTo(Map.of(0, 2));
        assertThat(stored()).containsExactly("good", "good too");
    }

    @Test
    void recordsThatExpireAreHandedBackWhole() {
        createTopic(1);
        WaybillProducer<String, String> producer =
                connectedProducer("delivery.timeout.ms=3000", "request.timeout.ms=3000", "compression.type=gzip");
        closeLater(produces().holdReply());
        TopicWriter writer = producer.writer(name).listener(listener);
        List<String> values = numbered(100, 300);
        IntStream.range(0, 100).forEach(i -> write(writer, i, "key", values.get(i)));
        producer.flush();

        assertThat(failed)
                .map(Failed::id)
                .isEqualTo(LongStream.range(0, 100).boxed().toList());
        assertThat(failed).map(each -> new String(each.record().value(), UTF_8)).isEqualTo(values);
        assertFails(failed.get(0).error()).with(TimeoutException.class).as(UNKNOWN);
        assertThat(writtenByPartition).isEmpty();
    }

    private static void write(TopicWriter writer, long id, @Nullable String key, String value) {
        if (key != null) {
            writer.key(key.getBytes(UTF_8), 0, key.length());
        }
        writer.write(id, value.getBytes(UTF_8), 0, value.length());
    }
}
