package dev.waybill.internal.plugin;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plug-ins that want to know which cluster they serve. Kafka promises them the news before a record is serialized,
 * but the network thread, which has it first, runs no user code. So it leaves a note, and the next thread tells them.
 */
public final class ClusterListeners {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterListeners.class);

    private final List<ClusterResourceListener> listeners;
    private final AtomicReference<@Nullable ClusterResource> news = new AtomicReference<>();
    private final ReentrantLock telling = new ReentrantLock();

    ClusterListeners(List<ClusterResourceListener> listeners) {
        this.listeners = List.copyOf(listeners);
    }

    /** Runs no listener and never blocks. */
    public void note(String clusterId) {
        if (!listeners.isEmpty()) {
            news.set(new ClusterResource(clusterId));
        }
    }

    /** Returns when the listeners have heard what was noted. With no news, that is one volatile read. */
    public void catchUp() {
        if (news.get() != null && !telling.isHeldByCurrentThread()) {
            tell();
        }
    }

    private void tell() {
        telling.lock();
        try {
            ClusterResource cluster = news.get();
            if (cluster != null) {
                listeners.forEach(listener -> tell(listener, cluster));
                // Cleared last, so that other senders wait here rather than overtake the news.
                news.compareAndSet(cluster, null);
            }
        } finally {
            telling.unlock();
        }
    }

    private static void tell(ClusterResourceListener listener, ClusterResource cluster) {
        try {
            listener.onUpdate(cluster);
        } catch (Exception e) {
            LOG.warn("Cluster listener {} threw", listener.getClass().getName(), e);
        }
    }
}
