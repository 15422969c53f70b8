package dev.waybill.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BytePoolTest {
    private static final int ARRAY_HEADER_BYTES = 24;
    private static final int SMALLEST_REGION_BYTES = 1 << 20;

    @Test
    void aLargeArrayTakesNoMoreOfASmallG1HeapThanItIsChargedFor() {
        for (int bytes = 100_000; bytes <= BytePool.LARGEST; bytes += 997) {
            int size = BytePool.roundUp(bytes);
            int perRegion = SMALLEST_REGION_BYTES / (size + ARRAY_HEADER_BYTES);

            assertThat(size).isGreaterThanOrEqualTo(bytes);
            assertThat(perRegion * size)
                    .as("of a region, in arrays of %d", size)
                    .isGreaterThan(SMALLEST_REGION_BYTES - 512);
        }
    }

    @Test
    void aLimitThatIsAPowerOfTwoDoesNotLeadToTheNextSize() {
        for (int limit = 1 << 10; limit <= 1 << 20; limit *= 2) {
            assertThat(BytePool.roundUp(BytePool.fit(limit))).isBetween(limit - 32, limit);
        }
    }

    @Test
    void arraysAreReusedWithinTheAllowanceAndTheStalestSizeGoesFirst() {
        BytePool pool = new BytePool(() -> 3000);
        byte[] stale = pool.take(1024);
        byte[] wanted = pool.take(2048);

        pool.give(stale);
        pool.give(wanted);

        assertThat(pool.take(2048)).isSameAs(wanted);
        assertThat(pool.take(1024)).isNotSameAs(stale);
    }
}
