package dev.waybill.acceptance.support;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It stops every thread of the JVM")
@Tag("slow")
class StopwatchTest {
    @Test
    void pausesForGarbageCollectionAreNotExcused() {
        Stopwatch watch = Stopwatch.start();
        while (watch.elapsedMs() < 1_000) {
            System.gc();
        }

        assertThatThrownBy(() -> watch.assertWithin(400)).isInstanceOf(AssertionError.class);
    }
}
