package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int TOTAL = 1 << 20;
    private static final int BATCH = 1 << 10;

    private final MemoryBudget budget = new MemoryBudget(TOTAL, new ImmediateCallbacks(), new Mailbox(() -> {}));

    @Test
    void aHoarderLeavesAQuarterToTheOthers() {
        MemoryAccount hoarder = new MemoryAccount();
        fill(hoarder);

        assertThat(hoarder.heldBytes).isEqualTo(TOTAL / 4 * 3);
        assertThat(budget.tryTake(new MemoryAccount(), 100 * BATCH)).isTrue();
    }

    @Test
    void aStalledAccountGetsNothingOfTheReserveHoweverLittleItHolds() {
        fill(new MemoryAccount());
        MemoryAccount stalled = new MemoryAccount();
        budget.setStalled(stalled, true);

        assertThat(budget.tryTake(stalled, BATCH)).isFalse();
    }

    @Test
    void aRecordAsLargeAsTheBudgetGoesAlone() {
        MemoryAccount account = new MemoryAccount();
        assertThat(budget.tryTake(account, 1)).isTrue();
        assertThat(budget.tryTake(account, TOTAL + BATCH)).isFalse();

        budget.give(account, 1);
        assertThat(budget.tryTake(account, TOTAL + BATCH)).isTrue();
    }

    @Test
    void aWishIsGrantedWhenItsBytesWouldFitOrTheProducerCloses() {
        MemoryAccount account = new MemoryAccount();
        fill(account);
        CompletableFuture<Void> small = budget.whenRoom(account, BATCH).toCompletableFuture();
        CompletableFuture<Void> large = budget.whenRoom(account, TOTAL / 2).toCompletableFuture();
        assertThat(small).isNotDone();

        budget.give(account, BATCH);
        assertThat(small).isCompleted();
        assertThat(large).isNotDone();

        budget.close();
        assertThat(large).isCompleted();
    }

    @Test
    void smallRecordsCannotTakeWhatALargeOneIsWaitingFor() {
        MemoryAccount account = new MemoryAccount();
        fill(account);
        MemoryBudget.Waiter large = budget.joinQueue(account, 10 * BATCH);
        for (int freed = 0; freed < 10; freed++) {
            budget.give(account, BATCH);
            assertThat(anotherThreadTakes(account)).isFalse();
        }
        assertThat(budget.tryTake(account, 10 * BATCH)).isTrue();

        large.close();
        budget.give(account, BATCH);
        assertThat(anotherThreadTakes(account)).isTrue();
    }

    @Test
    void nothingIsSetAsideWhileAStallMayKeepTheRoomFromComing() {
        MemoryAccount stuck = new MemoryAccount();
        fill(stuck);
        MemoryBudget.Waiter large = budget.joinQueue(new MemoryAccount(), TOTAL / 2);
        assertThat(anotherThreadTakes(new MemoryAccount())).isFalse();

        budget.setStalled(stuck, true);
        assertThat(anotherThreadTakes(new MemoryAccount())).isTrue();
        large.close();
    }

    @Test
    void aStallThatHoldsNothingKeepsNoRoomFromComing() {
        fill(new MemoryAccount());
        budget.setStalled(new MemoryAccount(), true);
        MemoryBudget.Waiter large = budget.joinQueue(new MemoryAccount(), TOTAL / 2);

        assertThat(anotherThreadTakes(new MemoryAccount())).isFalse();
        large.close();
    }

    @Test
    void growthIsWorthAWaitOnlyBehindTheAccountsOwnMovingBatches() {
        MemoryAccount account = new MemoryAccount();
        assertThat(budget.tryTake(account, 10 * BATCH)).isTrue();
        assertThat(budget.isComing(account, BATCH, BATCH)).as("with room").isFalse();

        fill(account);
        assertThat(budget.isComing(account, BATCH, BATCH)).isTrue();
        assertThat(budget.isComing(account, BATCH, account.heldBytes))
                .as("with nothing ahead")
                .isFalse();

        budget.setStalled(account, true);
        assertThat(budget.isComing(account, BATCH, BATCH)).as("stalled").isFalse();
    }

    @Test
    void aGuessStaysWellClearOfTheReserve() {
        MemoryAccount account = new MemoryAccount();
        fill(account);
        budget.give(account, 4 * BATCH - 1);
        assertThat(budget.tryTakeOnGuess(account, BATCH)).isFalse();

        budget.give(account, 1);
        assertThat(budget.tryTakeOnGuess(account, BATCH)).isTrue();
    }

    private boolean anotherThreadTakes(MemoryAccount account) {
        return CompletableFuture.supplyAsync(() -> budget.tryTake(account, BATCH))
                .join();
    }

    private void fill(MemoryAccount account) {
        boolean taken;
        do {
            taken = budget.tryTake(account, BATCH);
        } while (taken);
    }
}
