package dev.waybill.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.support.VirtualClock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int TOTAL = 1 << 20;
    private static final int BATCH = 1 << 10;
    private static final long DEADLINE_NS = 1000;

    private final VirtualClock clock = new VirtualClock();
    private final MemoryBudget budget = new MemoryBudget(TOTAL, clock, new ImmediateCallbacks(), () -> {});
    private final MemoryAccount account = new MemoryAccount();

    @Test
    void oneAccountLeavesAQuarterToTheOthers() {
        fill(account);

        assertThat(budget.usedBytes()).isEqualTo(TOTAL / 4 * 3);
        assertThat(budget.tryAcquire(new MemoryAccount(), 100 * BATCH)).isTrue();
    }

    @Test
    void aStalledAccountGetsNothingOfTheReserveHoweverLittleItHolds() {
        fill(new MemoryAccount());
        budget.setStalled(account, true);

        assertThat(budget.tryAcquire(account, BATCH)).isFalse();
        assertThat(budget.tryAcquireExtra(account, BATCH)).isFalse();
    }

    @Test
    void extraMemoryLeavesAsMuchAgain() {
        fill(account);

        assertThat(budget.tryAcquireExtra(account, TOTAL / 8 + 1)).isFalse();
        assertThat(budget.tryAcquireExtra(account, TOTAL / 8)).isTrue();
    }

    @Test
    void aRecordAsLargeAsTheBudgetGoesAlone() {
        assertThat(budget.tryAcquire(account, 1)).isTrue();
        assertThat(budget.tryAcquire(account, TOTAL + BATCH)).isFalse();

        budget.release(account, 1);

        assertThat(budget.tryAcquire(account, TOTAL + BATCH)).isTrue();
    }

    @Test
    void whenRoomCompletesWhenItsBytesWouldFitOrTheProducerCloses() {
        fill(account);
        CompletableFuture<Void> small = budget.whenRoom(account, BATCH).toCompletableFuture();
        CompletableFuture<Void> large = budget.whenRoom(account, TOTAL / 2).toCompletableFuture();
        assertThat(small).isNotDone();

        budget.release(account, BATCH);
        assertThat(small).isCompleted();
        assertThat(large).isNotDone();

        budget.close();
        assertThat(large).isCompleted();
    }

    @Test
    void smallRecordsCannotTakeWhatALargeOneIsWaitingFor() throws InterruptedException {
        fill(account);
        clock.whileWaiting(() -> {
            for (int freed = 0; freed < 10; freed++) {
                assertThat(budget.tryAcquire(account, 1)).isFalse();
                budget.release(account, BATCH);
            }
        });

        assertThat(budget.acquire(account, 10 * BATCH, DEADLINE_NS)).isGreaterThanOrEqualTo(10 * BATCH);
        assertThat(clock.nanos()).isZero();
    }

    @Test
    void roomIsSetAsideUnlessAStallMayKeepItFromComing() throws InterruptedException {
        fill(account);
        clock.whileWaiting(() -> {
            assertThat(budget.tryAcquire(new MemoryAccount(), BATCH)).isFalse();
            budget.setStalled(account, true);
            assertThat(budget.tryAcquire(new MemoryAccount(), BATCH)).isTrue();
        });

        assertThat(budget.acquire(new MemoryAccount(), TOTAL / 2, DEADLINE_NS)).isZero();
        assertThat(clock.nanos()).isEqualTo(DEADLINE_NS);
        assertThat(budget.waitingThreads()).isZero();
    }

    @Test
    void sendersOfOneAccountAreServedInOrderAndAccountsInRotation() {
        MemoryLimit limit = new MemoryLimit(TOTAL);
        MemoryQueue queue = new MemoryQueue(limit, () -> 0);
        MemoryAccount other = new MemoryAccount();
        limit.add(account, TOTAL / 2);
        limit.add(other, TOTAL / 4);
        List<MemoryQueue.Waiter> waiters = Stream.of(account, account, account, other)
                .map(each -> queue.join(each, BATCH))
                .toList();

        for (int served : List.of(0, 3, 1, 2)) {
            assertThat(waiters.get(served).settled.getCount()).isOne();
            limit.add(account, -BATCH);
            queue.serve();
            assertThat(waiters.get(served).settled.getCount()).isZero();
        }
    }

    @Test
    void aCompletedWaitLetsOnlyAFewSendsPastTheQueue() throws InterruptedException {
        fill(account);
        clock.whileWaiting(() -> budget.release(account, BATCH));
        assertThat(budget.acquire(account, BATCH, DEADLINE_NS)).isPositive();
        budget.grantPasses();

        clock.whileWaiting(() -> assertThat(
                        Stream.generate(() -> budget.tryAcquire(account, BATCH)).limit(4))
                .containsExactly(true, true, false, false));

        assertThat(budget.acquire(account, BATCH, DEADLINE_NS)).isZero();
    }

    @Test
    void closingEndsAWaitWithNothing() throws InterruptedException {
        fill(account);
        clock.whileWaiting(budget::close);

        assertThat(budget.acquire(account, BATCH, DEADLINE_NS)).isZero();
        assertThat(clock.nanos()).isZero();
    }

    private void fill(MemoryAccount filled) {
        boolean taken;
        do {
            taken = budget.tryAcquire(filled, BATCH);
        } while (taken);
    }
}
