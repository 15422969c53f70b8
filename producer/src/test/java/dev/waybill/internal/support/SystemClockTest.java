package dev.waybill.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SystemClockTest {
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
