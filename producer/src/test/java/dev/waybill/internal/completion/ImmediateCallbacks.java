package dev.waybill.internal.completion;

/** Runs each callback on the spot, for tests that have no callback thread. */
public final class ImmediateCallbacks extends CallbackExecutor {
    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public boolean isCurrent() {
        return false;
    }
}
