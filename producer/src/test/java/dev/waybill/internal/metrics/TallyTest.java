package dev.waybill.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class TallyTest {
    private static final long SECOND = 1_000_000_000;

    /** The monotonic clock may start anywhere, so this one wraps round during each test. */
    private static final long ORIGIN = Long.MAX_VALUE - 3 * SECOND;

    private final Tally tally = new Tally(new Windows(2, 10 * SECOND, ORIGIN));

    @Test
    void derivesEveryStatisticFromTheRecentWindows() {
        tally.add(100, at(1));
        tally.add(500, at(12));
        tally.add(300, at(14));

        assertThat(tally.average(at(15))).isEqualTo(300);
        assertThat(tally.maximum(at(15))).isEqualTo(500);
        assertThat(tally.countPerSecond(at(15))).isEqualTo(0.2);
        assertThat(tally.sumPerSecond(at(15))).isCloseTo(60, within(1e-9));
    }

    @Test
    void forgetsOldWindowsButKeepsTotals() {
        tally.add(900, at(1));
        tally.add(100, at(12));

        assertThat(tally.maximum(at(21))).isEqualTo(100);
        assertThat(tally.maximum(at(1000))).isNaN();
        assertThat(tally.average(at(1000))).isNaN();
        assertThat(tally.sumPerSecond(at(1000))).isZero();
        assertThat(tally.sum()).isEqualTo(1000);
        assertThat(tally.count()).isEqualTo(2);
    }

    @Test
    void eachWindowIsForgottenAtItsOwnAgeAcrossGaps() {
        Tally four = new Tally(new Windows(4, 10 * SECOND, ORIGIN));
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
        tally.add(1, at(0));

        assertThat(tally.countPerSecond(at(0))).isEqualTo(0.1);
    }

    @Test
    void countsAnEventWhoseThreadReadTheClockBeforeAnotherMovedTheWindow() {
        tally.add(1, at(11));
        tally.add(5, at(9));

        assertThat(tally.average(at(12))).isEqualTo(3);
    }

    private static long at(int seconds) {
        return ORIGIN + seconds * SECOND;
    }
}
