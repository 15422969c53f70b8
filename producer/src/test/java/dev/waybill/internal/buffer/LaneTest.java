package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.completion.Ledger;
import dev.waybill.internal.model.Activity;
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

/** A lane that has just filled a batch, with so many more queued that the buffer is nearly full. */
class LaneTest {
    private static final int FULL = 256 << 10;
    private static final byte[] VALUE = new byte[400];

    private final VirtualClock clock = new VirtualClock();
    private final Buffer buffer = new Buffer(
            SettingsReader.read(Configs.parse(
                    Map.<String, Object>of("bootstrap.servers", "127.0.0.1:9092"),
                    new ByteArraySerializer(),
                    new ByteArraySerializer())),
            new Ledger(clock, new ImmediateCallbacks(), Activity.NONE),
            new Mailbox(() -> {}),
            Runnable::run,
            Activity.NONE,
            new Random(1));
    private final MemoryBudget budget = buffer.budget();
    private final Lane lane = new Lane(buffer.topic("prices"), 0, buffer);

    @BeforeEach
    void fill() {
        do {
            append(true);
        } while (lane.hasOpenBatch());
        budget.takeAnyway(lane.account, budget.freeBytes() - budget.totalBytes() / 4 - FULL / 2);
    }

    @Test
    void theNextBatchWaitsToStartAtFullSize() {
        clock.whileWaiting(() -> budget.give(lane.account, FULL));

        assertThat(append(true).block().capacity()).isEqualTo(FULL);
    }

    @Test
    void itStartsSmallIfTheRoomDoesNotComeSoon() {
        assertThat(append(true).block().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(clock.nanos()).isEqualTo(50 * Nanos.PER_MS);
    }

    @Test
    void aSenderThatMayNotWaitStartsSmallAtOnce() {
        assertThat(append(false).block().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(clock.nanos()).isZero();
    }

    @Test
    void theWaitEndsWhenAnotherSenderHasOpenedTheBatch() {
        clock.whileWaiting(() -> {
            append(false);
            budget.disturbWaiters();
        });

        assertThat(append(true).block().count()).isEqualTo(2);
        assertThat(clock.nanos()).isZero();
    }

    private Batch append(boolean blocking) {
        HeaderBlock headers = new HeaderBlock();
        int bytes = buffer.checkedSize(-1, VALUE.length, headers);
        Batch batch = lane.reserve(bytes, 0, clock.nanos(), blocking);
        batch.block().append(0, null, 0, -1, VALUE, 0, VALUE.length, headers);
        lane.publish(batch, bytes);
        return batch;
    }
}
