package dev.waybill.internal.metrics;

/** The attributes of {@code kafka.producer:type=app-info,id=...}. JMX requires it to be public. */
public interface AppInfoMBean {
    String getVersion();

    String getCommitId();

    Long getStartTimeMs();
}
