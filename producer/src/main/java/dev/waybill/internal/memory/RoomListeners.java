package dev.waybill.internal.memory;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.CallbackThreadFuture;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * The stages of {@link DeliveryFailure#whenRoom}. They hold no place in the queue and are given no memory. Each is
 * checked and completed in one step on the callback thread, so it sees what the continuations before it have sent.
 */
public final class RoomListeners {
    private record Listener(BooleanSupplier hasRoom, CompletableFuture<Void> stage) {}

    private final CallbackExecutor callbacks;
    private final Queue<Listener> listeners = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();

    public RoomListeners(CallbackExecutor callbacks) {
        this.callbacks = callbacks;
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    public CompletionStage<Void> add(BooleanSupplier hasRoom) {
        Listener listener = new Listener(hasRoom, new CallbackThreadFuture<>(callbacks));
        listeners.add(listener);
        check();
        return listener.stage();
    }

    /** Has the callback thread complete those that now have room. */
    public void check() {
        if (!listeners.isEmpty() && scheduled.compareAndSet(false, true)) {
            callbacks.execute(this::completeThoseWithRoom);
        }
    }

    private void completeThoseWithRoom() {
        scheduled.set(false);
        // A continuation that fails again adds a listener, which must not keep other callbacks waiting.
        Iterator<Listener> each = listeners.iterator();
        for (int left = listeners.size(); left > 0 && each.hasNext(); left--) {
            Listener listener = each.next();
            if (listener.hasRoom().getAsBoolean()) {
                each.remove();
                listener.stage().complete(null);
            }
        }
    }
}
