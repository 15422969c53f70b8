package dev.waybill.internal.engine.produce;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NumberingTest {
    @Test
    void theLargestSequenceIsFollowedByZeroEvenInsideABatch() {
        assertThat(Numbering.advance(Integer.MAX_VALUE - 3, 3)).isEqualTo(Integer.MAX_VALUE);
        assertThat(Numbering.advance(Integer.MAX_VALUE, 1)).isZero();
        assertThat(Numbering.advance(Integer.MAX_VALUE - 1, 5)).isEqualTo(3);
    }
}
