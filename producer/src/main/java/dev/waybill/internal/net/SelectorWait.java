package dev.waybill.internal.net;

import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.support.Nanos;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How the network thread waits between passes, and how others end the wait.
 *
 * <p>A selector counts whole milliseconds, which would nearly double the gap between lingering requests. So a short
 * wait during which no socket has anything to say is a park instead: exact, but deaf to the sockets until it ends.
 */
final class SelectorWait {
    private static final long LONGEST_PARK_NS = 2 * Nanos.PER_MS;

    private enum State {
        AWAKE,
        SELECTING,
        PARKED,
        /** Someone wants another pass. */
        CALLED
    }

    private final Selector selector;
    private final Consumer<SelectionKey> onSelected;
    private final BooleanSupplier socketsAreQuiet;
    private final AtomicReference<State> state = new AtomicReference<>(State.AWAKE);

    private volatile @Nullable Thread thread;

    SelectorWait(Selector selector, Consumer<SelectionKey> onSelected, BooleanSupplier socketsAreQuiet) {
        this.selector = selector;
        this.onSelected = onSelected;
        this.socketsAreQuiet = socketsAreQuiet;
    }

    /** Ends this wait or the next. Any thread may call it, and only the first to find a sleeper makes a system call. */
    void wakeUp() {
        State found = state.getAndSet(State.CALLED);
        if (found == State.SELECTING) {
            selector.wakeup();
        } else if (found == State.PARKED) {
            LockSupport.unpark(thread);
        }
    }

    /**
     * Waits for a socket or a wake-up, for about {@code delayNs} at most, which may be {@link
     * StateMachine#NO_DEADLINE}.
     */
    void sleep(long delayNs) throws IOException {
        boolean park = delayNs > 0 && delayNs < LONGEST_PARK_NS && socketsAreQuiet.getAsBoolean();
        thread = Thread.currentThread();
        // A stray interrupt would otherwise end every sleep at once, for ever.
        Thread.interrupted();
        if (delayNs <= 0 || !state.compareAndSet(State.AWAKE, park ? State.PARKED : State.SELECTING)) {
            selector.selectNow(onSelected);
        } else if (park) {
            LockSupport.parkNanos(this, delayNs);
            // A broker may have hung up meanwhile, and whatever is written to it would be in doubt.
            selector.selectNow(onSelected);
        } else {
            selector.select(onSelected, delayNs == StateMachine.NO_DEADLINE ? 0 : (delayNs - 1) / Nanos.PER_MS + 1);
        }
        // An exchange rather than a store, to see the writes of every caller whose wake-up this absorbs.
        state.getAndSet(State.AWAKE);
    }
}
