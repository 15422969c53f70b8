package dev.waybill.internal.memory;

import dev.waybill.internal.support.Interleavings;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MemoryInterleavingsTest {
    private static final int TOTAL = 4000;

    @Test
    void memoryThatComesFreeReachesEverySenderThatIsJoining() {
        Interleavings.explore(() -> {
            MemoryLimit limit = new MemoryLimit(TOTAL);
            MemoryQueue queue = new MemoryQueue(limit, () -> 0);
            MemoryAccount account = new MemoryAccount();
            limit.add(account, TOTAL);

            Interleavings.race(() -> queue.join(account, 1000), () -> queue.join(account, 1000), () -> {
                limit.add(account, -TOTAL);
                if (queue.size() > 0) {
                    queue.serve();
                }
            });

            Interleavings.check(queue.size() == 0, "A sender still waits");
            Interleavings.check(limit.usedBytes() == 2000, "Memory was granted twice");
        });
    }

    @Test
    void aSenderThatGivesUpHasTheMemoryOrTheNextOneDoes() {
        Interleavings.explore(() -> {
            MemoryLimit limit = new MemoryLimit(TOTAL);
            MemoryQueue queue = new MemoryQueue(limit, () -> 0);
            MemoryAccount account = new MemoryAccount();
            limit.add(account, 3000);
            MemoryQueue.Waiter first = queue.join(account, 1000);
            MemoryQueue.Waiter second = queue.join(account, 1000);
            long[] granted = new long[1];

            Interleavings.race(() -> granted[0] = queue.leave(first), () -> {
                limit.add(account, -1000);
                queue.serve();
            });

            Interleavings.check(granted[0] + queue.leave(second) == 1000, "Not exactly one has it");
            Interleavings.check(limit.usedBytes() == 3000, "Memory was lost");
        });
    }
}
