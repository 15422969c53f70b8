package dev.waybill.acceptance.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.delivery.FlushReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is sent is what Kafka's consumer reads. */
class RoundTripTest extends OnKafka {
    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void eachCodecReadsBackByteForByte(String codec) {
        createTopic(1);
        List<ProducerRecord<byte[], byte[]>> sent = awkwardRecords();
        WaybillProducer<byte[], byte[]> producer = producer(new ByteArraySerializer(), "compression.type=" + codec);
        sent.forEach(producer::send);
        assertThat(producer.flush(PATIENCE)).isEqualTo(new FlushReport(sent.size(), 0, 0, 0));

        List<ConsumerRecord<byte[], byte[]>> read = kafka.read(name);
        assertThat(read).hasSameSizeAs(sent);
        for (int i = 0; i < sent.size(); i++) {
            assertThat(read.get(i).key()).isEqualTo(sent.get(i).key());
            assertThat(read.get(i).value()).isEqualTo(sent.get(i).value());
            assertThat(read.get(i).timestamp()).isEqualTo(sent.get(i).timestamp());
            assertThat(read.get(i).headers())
                    .containsExactlyElementsOf(sent.get(i).headers());
        }
        long valueBytes =
                read.stream().mapToLong(ConsumerRecord::serializedValueSize).sum();
        assertThat(bytesOnDisk() < valueBytes)
                .as("whether the log is compressed")
                .isEqualTo(!codec.equals("none"));
    }

    @Test
    void keysGoToTheSamePartitionsAsWithKafkaProducer() {
        createTopic(7);
        Random random = new Random(1);
        Producer<byte[], byte[]> waybill = producer(new ByteArraySerializer());
        Producer<byte[], byte[]> stock = closeLater(new KafkaProducer<>(
                settings("client.id=stock-" + name), new ByteArraySerializer(), new ByteArraySerializer()));
        Map<Future<RecordMetadata>, Future<RecordMetadata>> pairs = new HashMap<>();
        for (int i = 0; i < 500; i++) {
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(name, randomBytes(random, i % 40), new byte[0]);
            pairs.put(waybill.send(record), stock.send(record));
        }
        pairs.forEach((ours, theirs) ->
                assertThat(written(ours).partition()).isEqualTo(written(theirs).partition()));
    }

    @Test
    void keylessRecordsReachEveryPartition() {
        createTopic(3);
        WaybillProducer<String, String> producer = producer("batch.size=1000");
        numbered(3000, 100).forEach(value -> producer.send(record(value)));
        producer.flush();

        assertThat(kafka.read(name))
                .hasSize(3000)
                .map(ConsumerRecord::partition)
                .containsOnly(0, 1, 2);
    }

    @Test
    void theBrokersTimeIsReportedWhereTheTopicStampsRecords() {
        createTopic(1, "message.timestamp.type=LogAppendTime");
        RecordMetadata metadata = written(producer().send(new ProducerRecord<>(name, 0, 1000L, "key", "value")));

        assertThat(metadata.timestamp())
                .isNotEqualTo(1000)
                .isEqualTo(kafka.read(name).get(0).timestamp());
        assertThat(metadata.serializedKeySize()).isEqualTo(3);
        assertThat(metadata.serializedValueSize()).isEqualTo(5);
    }

    @Test
    void aTopicThatTheBrokerCreatesOnFirstUseIsWrittenTo() {
        written(producer().send(record("creates it")));
        assertThat(stored()).containsExactly("creates it");
    }

    /** Null and empty parts, times that run backwards, and sizes on both sides of the codecs' block limits. */
    private List<ProducerRecord<byte[], byte[]>> awkwardRecords() {
        Random random = new Random(7);
        long now = System.currentTimeMillis();
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            byte[] key = i % 3 == 0 ? null : randomBytes(random, i % 5);
            byte[] value = i % 7 == 0 ? null : randomBytes(random, i % 200);
            if (i % 100 == 1) {
                value = i % 200 == 1 ? randomBytes(random, 70_000) : new byte[300_000];
            }
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(name, 0, now - random.nextInt(1_000_000), key, value);
            for (int h = 0; h < i % 4; h++) {
                record.headers().add("größe", h == 1 ? null : randomBytes(random, h));
            }
            records.add(record);
        }
        return records;
    }

    private long bytesOnDisk() {
        return resultOf(kafka.admin().describeLogDirs(List.of(1)).allDescriptions()).get(1).values().stream()
                .mapToLong(directory -> directory
                        .replicaInfos()
                        .get(new TopicPartition(name, 0))
                        .size())
                .sum();
    }

    private static byte[] randomBytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
