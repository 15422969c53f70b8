package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.VirtualClock;
import dev.waybill.internal.wire.batch.HeaderBlock;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A partition buffer that has just filled a batch, with so many more queued that the buffer is nearly full. */
class PartitionBufferTest {
    private static final int FULL = 256 << 10;
    private static final byte[] VALUE = new byte[400];

    private final VirtualClock clock = new VirtualClock();
    private final RecordAccumulator accumulator = new RecordAccumulator(
            SettingsReader.read(Configs.parse(
                    Map.<String, Object>of("bootstrap.servers", "127.0.0.1:9092"),
                    new ByteArraySerializer(),
                    new ByteArraySerializer())),
            new IncompleteBatches(clock, new ImmediateCallbacks(), ProducerListener.NONE),
            new Mailbox(() -> {}),
            Runnable::run,
            ProducerListener.NONE,
            new Random(1));
    private final MemoryBudget budget = accumulator.budget();
    private final PartitionBuffer partitionBuffer = new PartitionBuffer(accumulator.topic("prices"), 0, accumulator);

    @BeforeEach
    void fill() {
        do {
            append(true);
        } while (partitionBuffer.hasOpenBatch());
        budget.takeAnyway(partitionBuffer.account, budget.freeBytes() - budget.totalBytes() / 4 - FULL / 2);
    }

    @Test
    void theNextBatchWaitsToStartAtFullSize() {
        clock.whileWaiting(() -> budget.give(partitionBuffer.account, FULL));

        assertThat(append(true).builder().capacity()).isEqualTo(FULL);
    }

    @Test
    void itStartsSmallIfTheRoomDoesNotComeSoon() {
        assertThat(append(true).builder().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(clock.nanos()).isEqualTo(50 * Nanos.PER_MS);
    }

    @Test
    void aSenderThatMayNotWaitStartsSmallAtOnce() {
        assertThat(append(false).builder().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(clock.nanos()).isZero();
    }

    @Test
    void theWaitEndsWhenAnotherSenderHasOpenedTheBatch() {
        clock.whileWaiting(() -> {
            append(false);
            budget.disturbWaiters();
        });

        assertThat(append(true).builder().count()).isEqualTo(2);
        assertThat(clock.nanos()).isZero();
    }

    private ProducerBatch append(boolean blocking) {
        HeaderBlock headers = new HeaderBlock();
        int bytes = accumulator.checkedSize(-1, VALUE.length, headers);
        ProducerBatch batch = partitionBuffer.reserve(bytes, 0, clock.nanos(), blocking);
        batch.builder().append(0, null, 0, -1, VALUE, 0, VALUE.length, headers);
        partitionBuffer.publish(batch, bytes);
        return batch;
    }
}
