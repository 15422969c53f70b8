package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.completion.Ledger;
import dev.waybill.internal.model.Activity;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.HeaderBlock;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A lane that has just filled a batch, with so many more queued that the buffer is nearly full. */
class LaneTest {
    private static final int FULL = 256 << 10;
    private static final byte[] VALUE = new byte[400];

    private final Buffer buffer = new Buffer(
            SettingsReader.read(Configs.parse(
                    Map.<String, Object>of("bootstrap.servers", "127.0.0.1:9092"),
                    new ByteArraySerializer(),
                    new ByteArraySerializer())),
            new Ledger(new VirtualClock(), new ImmediateCallbacks(), Activity.NONE),
            new Mailbox(() -> {}),
            Runnable::run,
            Activity.NONE,
            new Random(1));
    private final MemoryBudget budget = buffer.budget();
    private final Lane lane = new Lane(buffer.topic("prices"), 0, buffer);
    private long nowNs;
    private Runnable whileWaiting = () -> {};

    @BeforeEach
    void fill() {
        do {
            append(true);
        } while (lane.hasOpenBatch());
        budget.takeAnyway(lane.account, budget.freeBytes() - budget.totalBytes() / 4 - FULL / 2);
    }

    @Test
    void theNextBatchWaitsToStartAtFullSize() {
        whileWaiting = () -> budget.give(lane.account, FULL);

        assertThat(append(true).block().capacity()).isEqualTo(FULL);
    }

    @Test
    void itStartsSmallIfTheRoomDoesNotComeSoon() {
        assertThat(append(true).block().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(nowNs).isEqualTo(50 * Nanos.PER_MS);
    }

    @Test
    void aSenderThatMayNotWaitStartsSmallAtOnce() {
        assertThat(append(false).block().capacity()).isEqualTo(MemoryBudget.SMALLEST_BATCH_BYTES);
        assertThat(nowNs).isZero();
    }

    @Test
    void theWaitEndsWhenAnotherSenderHasOpenedTheBatch() {
        whileWaiting = () -> {
            append(false);
            budget.disturbWaiters();
        };

        assertThat(append(true).block().count()).isEqualTo(2);
        assertThat(nowNs).isZero();
    }

    private Batch append(boolean blocking) {
        HeaderBlock headers = new HeaderBlock();
        int bytes = buffer.checkedSize(-1, VALUE.length, headers);
        Batch batch = lane.reserve(bytes, 0, nowNs, blocking);
        batch.block().append(0, null, 0, -1, VALUE, 0, VALUE.length, headers);
        lane.publish(batch, bytes);
        return batch;
    }

    private final class VirtualClock implements Clock {
        @Override
        public long nanos() {
            return nowNs;
        }

        @Override
        public long epochMsSince(long earlierNs) {
            return 0;
        }

        @Override
        public void await(CountDownLatch latch, long timeoutNs) {
            whileWaiting.run();
            nowNs += latch.getCount() == 0 ? 0 : timeoutNs;
        }
    }
}
