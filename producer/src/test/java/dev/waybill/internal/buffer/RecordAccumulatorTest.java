package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.engine.MetadataOnlyProducer;
import dev.waybill.internal.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How batches are opened, sized and sealed. A lock that a test takes stands for a sender that has lost its core. */
class RecordAccumulatorTest {
    private static final String VALUE = "x".repeat(400);

    private final MetadataOnlyProducer producer = new MetadataOnlyProducer(
            Map.of("delivery.timeout.ms", 2000, "request.timeout.ms", 2000, "linger.ms", 0, "batch.size", 65_536));
    private final MemoryBudget budget = producer.shared.budget;
    private PartitionBuffer partition;

    @BeforeEach
    void findTopic() {
        producer.topics.put("prices", 1);
        partition = producer.shared.metadata.awaitRouting("prices", 0, 0).partitionBuffer(0, null, 0, -1, 0);
    }

    @Test
    void aBatchStartsSmallAndItsSuccessorAtTheSizeItReached() {
        send();
        assertThat(partition.newest().builder().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);

        fillBatch();
        send();

        assertThat(partition.newest().builder().capacity()).isEqualTo(partition.batchLimit());
    }

    @Test
    void aBatchIsNotCutShortByABufferThatHasOnlyJustRoom() {
        fillBatch();
        budget.acquireAnyway(partition.account(), budget.freeBytes() - budget.totalBytes() / 4 - 2000);

        send();

        assertThat(partition.newest().builder().capacity()).isEqualTo(partition.batchLimit());
    }

    @Test
    void aSenderDoesNotWaitForOneThatHasLostItsCore() {
        send();
        ProducerBatch held = partition.newest();
        assertThat(held.lock()).isTrue();

        send();

        assertThat(partition.newest()).isNotSameAs(held);
        assertThat(held.isSealed()).isFalse();
        held.unlock();
        assertThat(held.isSealed()).isTrue();
    }

    @Test
    void theEngineGivesAHeldBatchItsVerdictOnlyOnceItIsLetGo() {
        Future<RecordMetadata> future = send();
        assertThat(partition.newest().lock()).isTrue();

        producer.engine.closeNow();
        producer.runFor(10);
        assertThat(future).isNotDone();
        partition.newest().unlock();
        producer.runFor(1);

        assertThat(future).isDone();
        assertThat(producer.engine.isStopped()).isTrue();
        assertThat(budget.usedBytes()).isZero();
    }

    @Test
    void aHeldBatchLeavesAsSoonAsItIsLetGo() {
        send();
        assertThat(partition.newest().lock()).isTrue();
        producer.runFor(10);
        assertThat(producer.produceRequests).isZero();

        partition.newest().unlock();
        producer.runFor(1);

        assertThat(producer.produceRequests).isOne();
    }

    @Test
    void theEngineQueuesBatchesInTheirOrderWhicheverIsAnnouncedFirst() {
        send();
        ProducerBatch first = partition.newest();
        assertThat(first.seal()).isTrue();
        send();
        ProducerBatch second = partition.newest();
        List<ProducerBatch> queued = new ArrayList<>();

        second.queueInOrder(queued::add);
        first.queueInOrder(queued::add);

        assertThat(queued).containsExactly(first, second);
    }

    @Test
    void aLingeringBrokerSparesTheWakeUpOnlyForItsOwnPartitions() {
        producer.topics.put("orders", 1);
        PartitionBuffer elsewhere =
                producer.shared.metadata.awaitRouting("orders", 0, 0).partitionBuffer(0, null, 0, -1, 0);
        PartitionBuffer.Leader lingering = new PartitionBuffer.Leader();
        lingering.setLingering(true);
        partition.setLeader(lingering, Integer.MAX_VALUE);
        elsewhere.setLeader(new PartitionBuffer.Leader(), Integer.MAX_VALUE);
        producer.runFor(1);

        send();
        assertThat(producer.isWoken()).isFalse();

        producer.sender.send(new ProducerRecord<>("orders", VALUE), null);
        assertThat(producer.isWoken()).isTrue();
    }

    private void fillBatch() {
        do {
            send();
        } while (partition.hasOpenBatch());
    }

    private Future<RecordMetadata> send() {
        return producer.sender.send(new ProducerRecord<>("prices", VALUE), null);
    }
}
