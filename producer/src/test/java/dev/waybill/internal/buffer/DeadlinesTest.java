package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class DeadlinesTest {
    @Property(seed = "1", tries = 200)
    void everyRecordThatMayJoinABatchExpiresInTheLastTenthOfItsTime(
            @ForAll @LongRange(min = 1, max = Integer.MAX_VALUE) long timeoutMs,
            @ForAll @LongRange(max = Long.MAX_VALUE / 8) long startNs) {
        long timeoutNs = timeoutMs * 1_000_000;
        Deadlines.Window window = new Deadlines(timeoutNs).open(startNs, null);
        long deadlineNs = window.deadlineNs();

        assertThat(deadlineNs - window.firstEntryNs()).isLessThanOrEqualTo(timeoutNs);
        assertThat(deadlineNs - window.lastEntryNs()).isGreaterThanOrEqualTo(timeoutNs / 10 * 9);
        assertThat(window.takes(startNs)).isTrue();
    }

    /** Each thread's clock runs on by itself, as if the others' sends had been held up for any time. */
    @Property(seed = "1", tries = 200)
    void aThreadsRecordsExpireInTheOrderOfItsSends(@ForAll long seed) {
        Random random = new Random(seed);
        Deadlines deadlines = new Deadlines(5_000);
        long[] entryNs = new long[4];
        long[] lastDeadlineNs = new long[4];
        Deadlines.Window open = null;
        for (int send = 0; send < 200; send++) {
            int thread = random.nextInt(4);
            entryNs[thread] += random.nextInt(120);
            if (open == null || !open.takes(entryNs[thread]) || random.nextInt(4) == 0) {
                open = deadlines.open(entryNs[thread], open);
            }

            assertThat(open.takes(entryNs[thread])).isTrue();
            assertThat(open.deadlineNs()).isGreaterThanOrEqualTo(lastDeadlineNs[thread]);
            lastDeadlineNs[thread] = open.deadlineNs();
        }
    }

    @Test
    void recordsThatWereHeldUpTogetherShareABatchBehindANewerOne() {
        Deadlines deadlines = new Deadlines(5_000);

        Deadlines.Window late = deadlines.open(1_010, deadlines.open(3_000, null));

        assertThat(late.takes(1_090)).isTrue();
        assertThat(late.deadlineNs()).isEqualTo(6_000);
    }
}
