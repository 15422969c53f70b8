package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.support.VirtualClock;
import dev.waybill.internal.wire.batch.HeaderBlock;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BatchBufferTest {
    private static final int CAPACITY = 1 << 14;

    private final MemoryBudget budget =
            new MemoryBudget(1 << 20, new VirtualClock(), new ImmediateCallbacks(), () -> {});
    private final BatchBuffer batchBuffer = payloadOfZeros();

    @Test
    void compressingGivesBackTheMemoryItSaves() {
        try (Codec codec = Compression.GZIP.newCodec(1)) {
            batchBuffer.compress(Compression.GZIP, codec);
        }
        assertThat(budget.usedBytes()).isEqualTo(1 << 10);

        batchBuffer.release();
        assertThat(budget.usedBytes()).isZero();
    }

    @Test
    void aBatchThatFailsWhileItIsCompressedDoesNotWaitForTheCodec() {
        batchBuffer.compress(Compression.GZIP, codecThatMeanwhile(() -> {
            CompletableFuture<Integer> failing = CompletableFuture.supplyAsync(() -> {
                int kept = batchBuffer.copy().records().size();
                batchBuffer.release();
                return kept;
            });
            assertThat(failing).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(1);
            assertThat(budget.usedBytes()).as("still being read").isEqualTo(CAPACITY);
        }));

        assertThat(budget.usedBytes()).isZero();
    }

    private BatchBuffer payloadOfZeros() {
        MemoryAccount account = new MemoryAccount();
        budget.acquireAnyway(account, CAPACITY);
        BatchBuffer zeros = new BatchBuffer(budget, account, CAPACITY);
        zeros.builder().append(0, null, 0, -1, new byte[10_000], 0, 10_000, new HeaderBlock());
        return zeros;
    }

    private static Codec codecThatMeanwhile(Runnable action) {
        return new Codec() {
            @Override
            public ByteBuffer compress(byte[] bytes, int offset, int length) {
                action.run();
                return ByteBuffer.allocate(1);
            }

            @Override
            public byte[] decompress(byte[] bytes, int offset, int length, int plainLength) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
    }
}
