package dev.waybill.internal.completion;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallbackThreadFutureTest {
    private final CallbackThread callbacks = new CallbackThread("callbacks", Throwable::printStackTrace);
    private final CallbackThreadFuture<String> done = new CallbackThreadFuture<>(callbacks);
    private final CallbackThreadFuture<String> failed = new CallbackThreadFuture<>(callbacks);
    private final CallbackThreadFuture<String> pending = new CallbackThreadFuture<>(callbacks);

    CallbackThreadFutureTest() {
        done.complete("done");
        failed.completeExceptionally(new IllegalStateException());
    }

    @AfterEach
    void endTheThread() {
        callbacks.retire();
    }

    @Test
    void aCallbackCannotWaitForAStageThatNeedsAnotherRecord() {
        Stream<CompletableFuture<?>> stages = Stream.of(
                done.thenCompose(first -> pending),
                done.thenComposeAsync(first -> pending, Runnable::run),
                failed.exceptionallyCompose(error -> pending),
                done.thenCombine(pending, String::concat),
                done.thenCombineAsync(pending, String::concat).thenApply(String::length),
                done.thenAcceptBoth(pending, (first, second) -> {}),
                done.runAfterBoth(pending, () -> {}));

        assertThat(stages)
                .allSatisfy(stage -> assertThat(waitInACallback(stage)).isInstanceOf(KafkaException.class));
    }

    @Test
    void aCallbackMayWaitForWhatAnotherThreadCompletes() {
        CompletableFuture<String> stage = done.thenCombine(new CompletableFuture<String>(), String::concat);

        assertThat(waitInACallback(stage)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aStageCanBeCancelledAndARecordCannot() {
        assertThat(pending.thenCompose(first -> done).cancel(false)).isTrue();
        assertThat(pending.cancel(false)).isFalse();
    }

    private Exception waitInACallback(CompletableFuture<?> stage) {
        CompletableFuture<Exception> thrown = new CompletableFuture<>();
        callbacks.execute(() -> {
            try {
                stage.get(0, TimeUnit.SECONDS);
            } catch (Exception e) {
                thrown.complete(e);
            }
        });
        assertThat(thrown).succeedsWithin(Duration.ofSeconds(30));
        return thrown.join();
    }
}
