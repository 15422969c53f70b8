package dev.waybill.acceptance.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.ChildJvm;
import dev.waybill.acceptance.support.OnKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A heap that is enough for KafkaProducer is enough, also for records that G1 would treat as humongous. */
@Isolated("Its collections fill the processors")
class SmallHeapTest extends OnKafka {
    @Test
    void aFullBufferOfLargeRecordsFitsTwiceItsSize() throws Exception {
        createTopic(12);
        closeLater(produces().stopReading());

        Map<String, Long> leastBuffered =
                ChildJvm.run(ChildJvm.java(), "64m", Fill.class, kafka.bootstrapServers(), name);

        assertThat(leastBuffered.get("megabytes")).isGreaterThanOrEqualTo(10);
        assertThat(leastBuffered.get("heapMegabytes"))
                .as("the most heap in use, with a buffer of 32")
                .isLessThan(48);
    }

    /** Fills the default buffer with records of each size, on one partition and on twelve. */
    static final class Fill {
        public static void main(String[] arguments) {
            long leastBytes = Long.MAX_VALUE;
            long mostHeapBytes = 0;
            for (int kilobytes : List.of(200, 250, 270, 300, 310, 400, 510, 530, 700, 1000)) {
                for (int partitions : List.of(1, 12)) {
                    WaybillProducer<byte[], byte[]> producer = new WaybillProducer<>(
                            Map.of("bootstrap.servers", arguments[0], "client.id", arguments[1]),
                            new ByteArraySerializer(),
                            new ByteArraySerializer());
                    producer.partitionsFor(arguments[1]);
                    byte[] value = new byte[kilobytes * 1000];
                    int sent = 0;
                    while (!producer.sendAsync(new ProducerRecord<>(arguments[1], sent % partitions, null, value))
                            .isDone()) {
                        sent++;
                    }
                    System.gc();
                    Runtime runtime = Runtime.getRuntime();
                    mostHeapBytes = Math.max(mostHeapBytes, runtime.totalMemory() - runtime.freeMemory());
                    leastBytes = Math.min(leastBytes, (long) sent * value.length);
                    producer.close(Duration.ZERO);
                    // That keeps its limit even if the threads, which hold the buffer, have not ended yet.
                    producer.close();
                }
            }
            System.out.println("megabytes=" + (leastBytes >> 20));
            System.out.println("heapMegabytes=" + (mostHeapBytes >> 20));
        }
    }
}
