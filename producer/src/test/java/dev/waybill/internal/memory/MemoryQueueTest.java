package dev.waybill.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many more accounts wait than one round of the queue looks at. */
class MemoryQueueTest {
    private static final int ACCOUNTS = 1000;
    private static final int BYTES = 100;

    private final MemoryLimit limit = new MemoryLimit(ACCOUNTS * BYTES);
    private final MemoryQueue queue = new MemoryQueue(limit, () -> 0);
    private final MemoryAccount holder = new MemoryAccount();

    @Test
    void eachReleaseServesTheNextAccountInTurn() {
        limit.add(holder, limit.totalBytes);
        List<MemoryQueue.Waiter> waiters = Stream.generate(() -> queue.join(new MemoryAccount(), BYTES))
                .limit(ACCOUNTS)
                .toList();

        for (int served = 1; served <= ACCOUNTS; served++) {
            limit.add(holder, -BYTES);
            queue.serve();
            assertThat(queue.size()).isEqualTo(ACCOUNTS - served);
            assertThat(queue.leave(waiters.get(served - 1))).isEqualTo(BYTES);
        }
    }

    @Test
    void noNumberOfStalledAccountsHidesOneThatMoves() {
        limit.add(holder, limit.totalBytes - limit.reserveBytes);
        for (int i = 0; i < ACCOUNTS; i++) {
            MemoryAccount stalled = new MemoryAccount();
            limit.setStalled(stalled, true);
            queue.join(stalled, BYTES);
        }

        assertThat(queue.leave(queue.join(new MemoryAccount(), BYTES))).isEqualTo(BYTES);
        assertThat(queue.size()).isEqualTo(ACCOUNTS);

        queue.close();
        assertThat(queue.size()).isZero();
    }
}
