package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.FailureLog;
import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.support.Interleavings;
import dev.waybill.internal.support.VirtualClock;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SendStateInterleavingsTest {
    @Test
    void nothingIsAdmittedOnceAClosedProducerIsFoundDrained() {
        Interleavings.explore(() -> {
            IncompleteBatches incomplete = new IncompleteBatches(
                    new VirtualClock(), new ImmediateCallbacks(), ProducerListener.NONE, new FailureLog("", () -> {}));
            SendState state = new SendState(incomplete, new Mailbox(() -> {}), () -> {});
            boolean[] results = new boolean[2];

            Interleavings.race(() -> results[0] = isAdmitted(state), () -> {
                state.close();
                results[1] = incomplete.isAllDecided();
            });

            Interleavings.check(!(results[0] && results[1]), "A record would get no verdict");
            Interleavings.check(results[0] != incomplete.isAllDecided(), "Miscounted");
        });
    }

    private static boolean isAdmitted(SendState state) {
        try {
            return state.admit(AppendMode.SEND, () -> true);
        } catch (KafkaException | IllegalStateException closed) {
            return false;
        }
    }
}
