package dev.waybill.internal.plugin;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plug-ins that want to know which cluster they serve. Kafka promises them its id before a record is serialized,
 * but the network thread, which has it first, runs no user code. So the callback thread tells them, and senders wait
 * for that: together, and not for long, since a listener may be stuck.
 */
public final class ClusterListeners {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterListeners.class);
    private static final long LONGEST_WAIT_NS = 5000 * Nanos.PER_MS;

    private final List<ClusterResourceListener> listeners;
    private final AtomicReference<@Nullable Announcement> awaited = new AtomicReference<>();

    ClusterListeners(List<ClusterResourceListener> listeners) {
        this.listeners = List.copyOf(listeners);
    }

    /** Runs no listener and never blocks. Senders wait for the listeners until {@code maxWaitNs} from now at most. */
    public void announce(String clusterId, CallbackExecutor callbacks, long maxWaitNs) {
        if (!listeners.isEmpty()) {
            long giveUpNs = System.nanoTime() + Math.min(maxWaitNs, LONGEST_WAIT_NS);
            Announcement announcement = new Announcement(new ClusterResource(clusterId), callbacks, giveUpNs);
            awaited.set(announcement);
            callbacks.execute(announcement::tell);
        }
    }

    /**
     * Returns when the listeners have heard what was announced, or are overdue, or at the caller's own deadline. With
     * nothing new, it is one volatile read.
     */
    public void catchUp(Clock clock, long deadlineNs) {
        Announcement announcement = awaited.get();
        if (announcement != null) {
            announcement.await(deadlineNs - clock.nanos());
        }
    }

    private final class Announcement {
        private final ClusterResource cluster;
        private final CallbackExecutor callbacks;
        private final long giveUpNs;
        private final CountDownLatch heard = new CountDownLatch(1);

        /** Confined to the callback thread. */
        private boolean begun;

        Announcement(ClusterResource cluster, CallbackExecutor callbacks, long giveUpNs) {
            this.cluster = cluster;
            this.callbacks = callbacks;
            this.giveUpNs = giveUpNs;
        }

        void await(long callerLimitNs) {
            if (callbacks.isCurrent()) {
                tell();
                return;
            }
            try {
                long sharedLimitNs = giveUpNs - System.nanoTime();
                boolean inTime = heard.await(Math.min(sharedLimitNs, callerLimitNs), TimeUnit.NANOSECONDS);
                if (!inTime && sharedLimitNs <= callerLimitNs && awaited.compareAndSet(this, null)) {
                    LOG.warn("A cluster listener, or a callback before it, has not returned. Sends go on without it");
                }
            } catch (InterruptedException interrupted) {
                throw new InterruptException(interrupted);
            }
        }

        void tell() {
            if (begun) {
                return;
            }
            begun = true;
            listeners.forEach(this::tell);
            awaited.compareAndSet(this, null);
            heard.countDown();
        }

        private void tell(ClusterResourceListener listener) {
            try {
                listener.onUpdate(cluster);
            } catch (Throwable thrown) {
                LOG.warn("Cluster listener {} threw", listener.getClass().getName(), thrown);
            }
        }
    }
}
