package dev.waybill.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SystemClockTest {
    @Test
    @Timeout(60)
    void aWaitWithoutALimitSetsNoTimer() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        FutureTask<Boolean> wait = new FutureTask<>(() -> {
            Clock.system().await(latch, Nanos.LONGEST - 1);
            return latch.getCount() == 0;
        });
        Thread waiter = new Thread(wait);
        waiter.start();
        while (waiter.getState() == Thread.State.RUNNABLE || LockSupport.getBlocker(waiter) == null) {
            Thread.onSpinWait();
        }
        Thread.State state = waiter.getState();
        latch.countDown();

        assertThat(state).isEqualTo(Thread.State.WAITING);
        assertThat(wait.get()).isTrue();
    }

    @Test
    void aTimestampLiesBetweenTheWallTimesAroundIt() {
        Clock clock = Clock.system();
        for (int i = 0; i < 100_000; i++) {
            long before = System.currentTimeMillis();
            long stamped = clock.epochMsSince(clock.nanos());

            assertThat(stamped).isBetween(before, System.currentTimeMillis());
        }
    }
}
