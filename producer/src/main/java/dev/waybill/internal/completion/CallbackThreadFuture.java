package dev.waybill.internal.completion;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that the callback thread completes. Waiting for it on that thread could never end, so it throws instead, and
 * so do the stages that depend on it. It cannot be cancelled, since the record cannot be called back.
 */
public final class CallbackThreadFuture<T> extends CompletableFuture<T> {
    private final CallbackExecutor callbacks;

    /** The future that this stage depends on, or null if the callback thread completes this one itself. */
    private @Nullable CallbackThreadFuture<?> origin;

    private boolean isStage;

    public CallbackThreadFuture(CallbackExecutor callbacks) {
        this.callbacks = callbacks;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        CallbackThreadFuture<U> stage = new CallbackThreadFuture<>(callbacks);
        stage.isStage = true;
        stage.origin = origin == null ? this : origin;
        return stage;
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> next) {
        return composed(super.thenCompose(next));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> next) {
        return composed(super.thenComposeAsync(next));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> next, Executor executor) {
        return composed(super.thenComposeAsync(next, executor));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> next) {
        return composed(super.exceptionallyCompose(next));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> next) {
        return composed(super.exceptionallyComposeAsync(next));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> next, Executor executor) {
        return composed(super.exceptionallyComposeAsync(next, executor));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return alsoAwaiting(other, super.thenCombine(other, action));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return alsoAwaiting(other, super.thenCombineAsync(other, action));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> action,
            Executor executor) {
        return alsoAwaiting(other, super.thenCombineAsync(other, action, executor));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return alsoAwaiting(other, super.thenAcceptBoth(other, action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return alsoAwaiting(other, super.thenAcceptBothAsync(other, action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return alsoAwaiting(other, super.thenAcceptBothAsync(other, action, executor));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return alsoAwaiting(other, super.runAfterBoth(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return alsoAwaiting(other, super.runAfterBothAsync(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return alsoAwaiting(other, super.runAfterBothAsync(other, action, executor));
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        guard("get()");
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        guard("get()");
        return super.get(timeout, unit);
    }

    @Override
    public T join() {
        guard("join()");
        return super.join();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return isStage && super.cancel(mayInterruptIfRunning);
    }

    /** A composed stage usually waits for a further send, so it stays guarded when its origin is done. */
    private static <U> CompletableFuture<U> composed(CompletableFuture<U> stage) {
        ((CallbackThreadFuture<U>) stage).origin = null;
        return stage;
    }

    private static <U> CompletableFuture<U> alsoAwaiting(CompletionStage<?> other, CompletableFuture<U> stage) {
        return other instanceof CallbackThreadFuture<?> guarded && guarded.needsCallbackThread()
                ? composed(stage)
                : stage;
    }

    private boolean needsCallbackThread() {
        // A finished origin may still have this stage ahead of it on the callback thread.
        return !isDone() && (origin == null || !origin.isDone() || origin.getNumberOfDependents() > 0);
    }

    private void guard(String call) {
        if (needsCallbackThread()) {
            callbacks.forbid(call + " on a future that only the callback thread can complete");
        }
    }
}
