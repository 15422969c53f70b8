package dev.waybill.internal.engine.produce;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SequencesTest {
    @Test
    void theLargestSequenceIsFollowedByZeroEvenInsideABatch() {
        assertThat(Sequences.advance(Integer.MAX_VALUE - 3, 3)).isEqualTo(Integer.MAX_VALUE);
        assertThat(Sequences.advance(Integer.MAX_VALUE, 1)).isZero();
        assertThat(Sequences.advance(Integer.MAX_VALUE - 1, 5)).isEqualTo(3);
    }
}
