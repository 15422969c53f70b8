package dev.waybill.cli.produce.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class GiveUpPolicyTest {
    private final GiveUpPolicy giveUpPolicy = new GiveUpPolicy(Duration.ofSeconds(60), true);

    @Test
    void aTimeoutEndsItOnlyIfNothingElseGotThrough() {
        Exception timeout = shared(new TimeoutException());

        assertThat(giveUpPolicy.shouldGiveUp(timeout, seconds(59), seconds(60))).isFalse();
        assertThat(giveUpPolicy.shouldGiveUp(timeout, seconds(0), seconds(60))).isTrue();
    }

    @Test
    void refusedRecordsNeverEndIt() {
        Exception tooLarge = new RecordTooLargeException();
        tooLarge.addSuppressed(new Unsent(true));

        assertThat(giveUpPolicy.shouldGiveUp(tooLarge, 0, seconds(600))).isFalse();
    }

    @Test
    void aForbiddenTopicEndsItAtOnceUnlessThereAreOthers() {
        Exception forbidden = shared(new TopicAuthorizationException("no"));

        assertThat(giveUpPolicy.shouldGiveUp(forbidden, 0, 1)).isTrue();
        assertThat(new GiveUpPolicy(Duration.ofSeconds(60), false).shouldGiveUp(forbidden, 0, 1))
                .isFalse();
    }

    @Test
    void quickFailuresEndItAfterFiveSecondsWithoutAnAcknowledgement() {
        Exception error = shared(new NotEnoughReplicasException());

        assertThat(giveUpPolicy.shouldGiveUp(error, 0, seconds(10))).isFalse();
        assertThat(giveUpPolicy.shouldGiveUp(error, seconds(12), seconds(16))).isFalse();
        assertThat(giveUpPolicy.shouldGiveUp(error, seconds(12), seconds(21))).isTrue();
    }

    private static Exception shared(Exception error) {
        error.addSuppressed(new Unsent(false));
        return error;
    }

    private static long seconds(int count) {
        return TimeUnit.SECONDS.toNanos(count);
    }

    private static final class Unsent extends DeliveryFailure {
        private static final long serialVersionUID = 1L;

        private final boolean refused;

        Unsent(boolean refused) {
            super("not sent");
            this.refused = refused;
        }

        @Override
        public Outcome outcome() {
            return Outcome.NOT_WRITTEN;
        }

        @Override
        public int attempts() {
            return 0;
        }

        @Override
        public OptionalInt broker() {
            return OptionalInt.empty();
        }

        @Override
        public Optional<String> lastError() {
            return Optional.empty();
        }

        @Override
        public boolean recordRefused() {
            return refused;
        }

        @Override
        public Optional<CompletionStage<Void>> whenRoom() {
            return Optional.empty();
        }
    }
}
