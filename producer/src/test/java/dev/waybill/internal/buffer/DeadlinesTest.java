package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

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
    }
}
