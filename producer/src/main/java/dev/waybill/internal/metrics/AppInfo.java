package dev.waybill.internal.metrics;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.common.metrics.Metrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which client this is, and since when it runs: as metrics, and as the MBean that KafkaProducer keys by {@code id}. */
final class AppInfo implements MetricSource, AppInfoMBean {
    private static final Logger LOG = LoggerFactory.getLogger(AppInfo.class);

    private final long startTimeMs;
    private volatile @Nullable ObjectName registeredAs;

    AppInfo(long startTimeMs) {
        this.startTimeMs = startTimeMs;
    }

    @Override
    public String getVersion() {
        return "waybill-" + Objects.toString(AppInfo.class.getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public String getCommitId() {
        return "unknown";
    }

    @Override
    public Long getStartTimeMs() {
        return startTimeMs;
    }

    @Override
    public void register(Metrics metrics) {
        var group = new MetricGroup(metrics, "app-info", Map.of());
        group.constant("version", "The client and its version", getVersion());
        group.constant("commit-id", "Not recorded in Waybill's builds", getCommitId());
        group.constant("start-time-ms", "When the producer was created", getStartTimeMs());
    }

    /** Of two producers with one client id, the first keeps the MBean. */
    void registerMBean(String clientId) {
        // Dashboards match on the name, so it is quoted exactly when Kafka would quote it.
        String id = Pattern.matches("[\\w%. \t-]*", clientId) ? clientId : ObjectName.quote(clientId);
        try {
            var name = new ObjectName("kafka.producer:type=app-info,id=" + id);
            ManagementFactory.getPlatformMBeanServer().registerMBean(this, name);
            registeredAs = name;
        } catch (JMException e) {
            LOG.info("The app-info MBean of client {} is not registered: {}", clientId, e.toString());
        }
    }

    void unregisterMBean() {
        ObjectName name = registeredAs;
        registeredAs = null;
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException e) {
            LOG.info("The MBean {} could not be removed: {}", name, e.toString());
        }
    }
}
