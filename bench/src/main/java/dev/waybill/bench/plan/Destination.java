package dev.waybill.bench.plan;

/** The cluster that a workload sends to. */
public enum Destination {
    /** One Apache Kafka broker. */
    ONE_BROKER,

    /** The same broker, through its TLS listener. */
    ONE_BROKER_TLS,

    /** Three Apache Kafka brokers, with three replicas and {@code min.insync.replicas=2}. */
    THREE_BROKERS,

    /** A program that counts and acknowledges records, for more partitions than a real broker creates quickly. */
    STUB_BROKER
}
