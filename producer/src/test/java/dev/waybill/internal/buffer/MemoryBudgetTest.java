package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.Callbacks;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int TOTAL = 1 << 20;
    private static final int BATCH = 1 << 10;

    private final MemoryBudget budget = new MemoryBudget(TOTAL, new AtOnce(), new Mailbox(() -> {}));

    @Test
    void aHoarderLeavesAQuarterToTheOthers() {
        Account hoarder = new Account();
        fill(hoarder);

        assertThat(hoarder.heldBytes).isEqualTo(TOTAL / 4 * 3);
        assertThat(budget.tryTake(new Account(), 100 * BATCH)).isTrue();
    }

    @Test
    void aStalledAccountGetsNothingOfTheReserveHoweverLittleItHolds() {
        fill(new Account());
        Account stalled = new Account();
        stalled.stalled = true;

        assertThat(budget.tryTake(stalled, BATCH)).isFalse();
    }

    @Test
    void aRecordAsLargeAsTheBudgetGoesAlone() {
        Account account = new Account();
        assertThat(budget.tryTake(account, 1)).isTrue();
        assertThat(budget.tryTake(account, TOTAL + BATCH)).isFalse();

        budget.give(account, 1);
        assertThat(budget.tryTake(account, TOTAL + BATCH)).isTrue();
    }

    @Test
    void aWishIsGrantedWhenItsBytesWouldFitOrTheProducerCloses() {
        Account account = new Account();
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

    private void fill(Account account) {
        boolean taken;
        do {
            taken = budget.tryTake(account, BATCH);
        } while (taken);
    }

    private static final class AtOnce extends Callbacks {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public boolean isCurrent() {
            return false;
        }
    }
}
