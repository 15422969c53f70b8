package dev.waybill.internal.completion;

import dev.waybill.internal.support.Interleavings;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CallbackInterleavingsTest {
    @Test
    void everyTaskRunsAloneWhileTheThreadIsEndingAndStarting() {
        Interleavings.explore(() -> {
            CallbackThread callbacks = new CallbackThread("callbacks", crash -> {});
            CountDownLatch ran = new CountDownLatch(2);
            int[] unguarded = new int[1];
            Runnable task = () -> {
                unguarded[0]++;
                ran.countDown();
            };
            callbacks.retire();

            Interleavings.race(() -> callbacks.execute(task), () -> callbacks.execute(task));

            try {
                ran.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            Interleavings.check(unguarded[0] == 2, "Two tasks ran at once");
        });
    }
}
