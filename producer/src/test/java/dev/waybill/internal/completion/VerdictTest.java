package dev.waybill.internal.completion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private final Failure inDoubt = Failure.after(Outcome.UNKNOWN, 2, 1, "NETWORK_EXCEPTION", false);

    @Test
    void oneCauseCanFailRecordsWithDifferentOutcomes() {
        KafkaException cause = new TopicAuthorizationException("denied", Set.of("prices"));

        Exception first = Verdict.failed(cause, inDoubt).error();
        Exception second = Verdict.failed(cause, Failure.unsent(false)).error();

        assertThat(outcomeOf(first)).isEqualTo(Outcome.UNKNOWN);
        assertThat(outcomeOf(second)).isEqualTo(Outcome.NOT_WRITTEN);
        assertThat(second).isInstanceOfSatisfying(TopicAuthorizationException.class, denied -> {
            assertThat(denied).hasMessage("denied");
            assertThat(denied.unauthorizedTopics()).containsExactly("prices");
        });
    }

    @Test
    void aRecordsOwnFailureIsFoundBeforeThatOfTheRecordThatCausedIt() {
        Exception earlier = Verdict.failed(new KafkaException("lost"), inDoubt).error();
        Exception later = Verdict.failed(new KafkaException("stopped", earlier), Failure.unsent(false))
                .error();

        assertThat(later).hasCause(earlier);
        assertThat(outcomeOf(new CompletionException(new ExecutionException(later))))
                .isEqualTo(Outcome.NOT_WRITTEN);
    }

    @Test
    void causesThatFormALoopHaveNoFailure() {
        Exception one = new Exception();
        one.initCause(new Exception(one));

        assertThat(DeliveryFailure.of(one)).isEmpty();
    }

    private static Outcome outcomeOf(Throwable error) {
        return DeliveryFailure.of(error).orElseThrow().outcome();
    }
}
