package dev.waybill.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.delivery.Health;
import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.support.Nanos;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Callers and records that wait for a topic or a partition. */
class MetadataWaitTest {
    private static final ProducerRecord<String, String> RECORD = new ProducerRecord<>("prices", "42");

    @Test
    void aPartitionThatIsAddedAfterATimeoutIsFoundByTheNextSend() {
        MetadataOnlyProducer producer = new MetadataOnlyProducer(Map.of("max.block.ms", 2000));
        ProducerRecord<String, String> record = new ProducerRecord<>("prices", 1, null, "42");
        producer.topics.put("prices", 1);
        assertThatThrownBy(producer.sender.send(record, null)::get)
                .hasMessageContainingAll("2000 ms", "has 1 partition");

        producer.topics.put("prices", 2);

        assertThat(producer.sender.send(record, null)).isNotDone();
        assertThat(producer.shared.incomplete.totals().pending()).isOne();
    }

    @Test
    void aSendThatSharedAnEarlierWaitDoesNotClaimOneOfItsOwn() {
        MetadataOnlyProducer producer = new MetadataOnlyProducer(Map.of("max.block.ms", 2000));
        producer.sender.send(RECORD, null);

        assertThatThrownBy(producer.sender.send(RECORD, null)::get)
                .hasMessageContaining("after 0 ms, and missing for 2000 ms");
    }

    @Test
    void nothingIsKeptOfATopicThatNeverExisted() {
        MetadataOnlyProducer producer =
                new MetadataOnlyProducer(Map.of("max.block.ms", 100, "metadata.max.idle.ms", 5000));
        TopicWriter writer = producer.sender.writer("prices");
        producer.sender.send(RECORD, null);
        WeakReference<Topic> topic = new WeakReference<>(producer.shared.metadata.topic("prices"));

        producer.runFor(6000);

        Awaitility.await().until(() -> {
            System.gc();
            return topic.refersTo(null);
        });
        producer.topics.put("prices", 1);
        writer.write(1, null, 0, 0);
        assertThat(producer.shared.incomplete.totals().pending())
                .as("a writer from before")
                .isOne();
    }

    @Test
    void partitionsForFindsATopicThatARefreshHasJustForgotten() {
        MetadataOnlyProducer producer =
                new MetadataOnlyProducer(Map.of("metadata.max.idle.ms", 5000, "metadata.max.age.ms", 1000));
        producer.topics.put("prices", 3);

        for (int idleMs = 5000; idleMs <= 6100; idleMs += 100) {
            long fromMs = producer.nowMs();
            assertThat(producer.shared.metadata.partitionsFor("prices")).hasSize(3);
            assertThat(producer.nowMs() - fromMs).isLessThan(100);
            producer.runFor(idleMs);
        }
    }

    @Test
    void aFullBufferOfRecordsExpiresInSlicesWithTheSocketsServedInBetween() {
        MetadataOnlyProducer producer =
                new MetadataOnlyProducer(Map.of("delivery.timeout.ms", 2000, "request.timeout.ms", 1000));
        IntStream.range(0, 20_000).forEach(i -> producer.sender.sendAsync(RECORD));
        producer.runFor(1999);

        long pending = 20_000;
        for (long nowNs = Nanos.ofMs(2000); pending > 0; nowNs++) {
            producer.turnAt(nowNs);
            long left = producer.shared.incomplete.totals().pending();
            assertThat(pending - left).as("expired in one turn").isBetween(1L, 2048L);
            pending = left;
        }
        assertThat(producer.shared.budget.usedBytes()).isZero();
    }

    @Test
    void aFullBufferIsRefusedInSlicesThoughCallersKeepAskingForTheTopic() {
        MetadataOnlyProducer producer = new MetadataOnlyProducer(Map.of());
        IntStream.range(0, 20_000).forEach(i -> producer.sender.sendAsync(RECORD));
        producer.runFor(100);
        producer.forbiddenTopics.add("prices");
        producer.runUntil(() -> producer.shared.incomplete.totals().pending() < 20_000, Nanos.ofMs(1000));

        long pending = producer.shared.incomplete.totals().pending();
        for (int turn = 0; pending > 0; turn++) {
            IntStream.range(0, 5).forEach(i -> producer.sender.sendAsync(RECORD));
            producer.turnAt(Nanos.ofMs(producer.nowMs() + 1));
            long left = producer.shared.incomplete.totals().pending();
            assertThat(pending - left).as("refused in turn %d", turn).isBetween(1L, 2048L);
            pending = left;
        }
    }

    @Test
    void aRecordThatArrivesAsItsTopicIsForgottenIsStillPlaced() {
        MetadataOnlyProducer producer =
                new MetadataOnlyProducer(Map.of("max.block.ms", 100, "metadata.max.idle.ms", 5000));
        producer.sender.send(RECORD, null);
        producer.runFor(4900);

        // The engine has read its commands for this turn, and so does not hear of the record until the next.
        producer.shared.mailbox.post(() -> producer.sender.sendAsync(RECORD));
        producer.turnAt(Nanos.ofMs(6000));
        producer.topics.put("prices", 1);
        producer.runFor(1000);

        assertThat(producer.engine.health().stalls())
                .as("its batch awaits a reply")
                .map(Health.Stall::partition)
                .containsExactly(0);
    }

    @Test
    void forgettingTheLastTopicWhileConnectingLeavesNoStallBehind() {
        MetadataOnlyProducer producer = new MetadataOnlyProducer(
                Map.of("connections.max.idle.ms", 1000, "metadata.max.idle.ms", 5000, "metadata.max.age.ms", 6000));
        producer.topics.put("prices", 1);
        producer.shared.metadata.partitionsFor("prices");

        producer.runFor(30_000);

        assertThat(producer.engine.health().stalls()).isEmpty();
    }

    @Test
    void recordsForAMissingPartitionLetOthersPassAndFollowOnceItExists() {
        MetadataOnlyProducer producer = new MetadataOnlyProducer(Map.of());
        producer.topics.put("prices", 1);
        producer.sender.sendAsync(new ProducerRecord<>("prices", 1, null, "waits"));
        producer.runFor(1000);
        assertThat(producer.shared.metadata.routing("prices", 0)).isNotNull();
        assertThat(producer.engine.health().stalls())
                .singleElement()
                .matches(stall -> stall.reason().contains("partition 1"));

        producer.topics.put("prices", 2);
        producer.runFor(1000);

        assertThat(producer.engine.health().stalls())
                .map(Health.Stall::partition)
                .containsExactly(1);
    }
}
