package dev.waybill.internal.buffer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.waybill.internal.support.Interleavings;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AppendLockInterleavingsTest {
    @Test
    void nothingIsAddedOnceTheBatchIsFoundSealed() {
        Interleavings.explore(() -> {
            Batch batch = new Batch();
            int[] sealedWith = {-1};

            Interleavings.race(batch::append, () -> {
                if (batch.seal()) {
                    sealedWith[0] = batch.records;
                }
            });

            Interleavings.check(sealedWith[0] == -1 || sealedWith[0] == batch.records, "A record came too late");
            Interleavings.check(batch.isSealed(), "The engine would wait for ever");
        });
    }

    @Test
    void sendersAppendOneAtATime() {
        Interleavings.explore(() -> {
            Batch batch = new Batch();
            AtomicInteger admitted = new AtomicInteger();
            Runnable sender = () -> admitted.addAndGet(batch.append() ? 1 : 0);

            Interleavings.race(sender, sender);

            Interleavings.check(batch.records == admitted.get(), "A record was overwritten");
            Interleavings.check(batch.seal(), "The lock is still held");
        });
    }

    private static final class Batch extends AppendLock {
        int records;

        Batch() {
            unlock();
        }

        @Override
        int mostSpins() {
            return 1;
        }

        @CanIgnoreReturnValue
        boolean append() {
            if (!lock()) {
                return false;
            }
            records++;
            unlock();
            return true;
        }
    }
}
