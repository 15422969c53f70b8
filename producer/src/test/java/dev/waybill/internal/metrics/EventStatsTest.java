package dev.waybill.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class EventStatsTest {
    private static final long SECOND = 1_000_000_000;

    /** The monotonic clock may start anywhere, so this one wraps round during each test. */
    private static final long ORIGIN = Long.MAX_VALUE - 3 * SECOND;

    private final EventStats stats = new EventStats(new SampleWindows(2, 10 * SECOND, ORIGIN));

    @Test
    void derivesEveryStatisticFromTheRecentWindows() {
        stats.add(100, at(1));
        stats.add(500, at(12));
        stats.add(300, at(14));

        assertThat(stats.average(at(15))).isEqualTo(300);
        assertThat(stats.maximum(at(15))).isEqualTo(500);
        assertThat(stats.countPerSecond(at(15))).isEqualTo(0.2);
        assertThat(stats.sumPerSecond(at(15))).isCloseTo(60, within(1e-9));
    }

    @Test
    void forgetsOldWindowsButKeepsTotals() {
        stats.add(900, at(1));
        stats.add(100, at(12));

        assertThat(stats.maximum(at(21))).isEqualTo(100);
        assertThat(stats.maximum(at(1000))).isNaN();
        assertThat(stats.average(at(1000))).isNaN();
        assertThat(stats.sumPerSecond(at(1000))).isZero();
        assertThat(stats.sum()).isEqualTo(1000);
        assertThat(stats.count()).isEqualTo(2);
    }

    @Test
    void eachWindowIsForgottenAtItsOwnAgeAcrossGaps() {
        EventStats four = new EventStats(new SampleWindows(4, 10 * SECOND, ORIGIN));
        four.add(900, at(1));
        four.add(500, at(11));
        four.add(100, at(31));

        assertThat(four.average(at(39))).isEqualTo(500);
        assertThat(four.average(at(40))).isEqualTo(300);
        assertThat(four.average(at(69))).isEqualTo(100);
        assertThat(four.average(at(70))).isNaN();
    }

    @Test
    void aFirstEventIsNotAHugeRate() {
        stats.add(1, at(0));

        assertThat(stats.countPerSecond(at(0))).isEqualTo(0.1);
    }

    @Test
    void countsAnEventWhoseThreadReadTheClockBeforeAnotherMovedTheWindow() {
        stats.add(1, at(11));
        stats.add(5, at(9));

        assertThat(stats.average(at(12))).isEqualTo(3);
    }

    private static long at(int seconds) {
        return ORIGIN + seconds * SECOND;
    }
}
