package dev.waybill.internal.completion;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that the callback thread completes. Waiting for it on that thread could never end, so it throws instead, and
 * so do the stages that depend on it. It cannot be cancelled, since the record cannot be called back.
 */
public final class GuardedFuture<T> extends CompletableFuture<T> {
    private final Callbacks callbacks;

    /** The future that this stage depends on, or null if the callback thread completes this one itself. */
    private @Nullable GuardedFuture<?> origin;

    public GuardedFuture(Callbacks callbacks) {
        this.callbacks = callbacks;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        GuardedFuture<U> stage = new GuardedFuture<>(callbacks);
        stage.origin = origin == null ? this : origin;
        return stage;
    }

    /** A composed stage usually waits for a further send, so it stays guarded when its origin is done. */
    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> next) {
        GuardedFuture<U> stage = (GuardedFuture<U>) super.<U>thenCompose(next);
        stage.origin = null;
        return stage;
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
        return origin != null && super.cancel(mayInterruptIfRunning);
    }

    private void guard(String call) {
        // A finished origin may still have this stage ahead of it on the callback thread.
        boolean needsCallbackThread = origin == null || !origin.isDone() || origin.getNumberOfDependents() > 0;
        if (!isDone() && needsCallbackThread) {
            callbacks.forbid(call + " on a future that only the callback thread can complete");
        }
    }
}
