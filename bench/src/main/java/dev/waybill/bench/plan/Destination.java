package dev.waybill.bench.plan;

/** The cluster that a workload sends to, and the way there. */
public enum Destination {
    /** One Apache Kafka broker. */
    ONE_BROKER(1, false),

    /** The same broker, through its TLS listener. */
    ONE_BROKER_TLS(1, false),

    /** The same broker, across a round trip of {@link #ROUND_TRIP_MS}. */
    ROUND_TRIP(1, true),

    /** The same broker, with each Produce reply held for {@link #HOLD_MS}, as in a wait for replicas. */
    HELD_REPLIES(1, true),

    /** Three Apache Kafka brokers, with three replicas and {@code min.insync.replicas=2}. */
    THREE_BROKERS(3, false),

    /** A program that counts and acknowledges records, for more partitions than a real broker creates quickly. */
    STUB_BROKER(0, false);

    public static final int ROUND_TRIP_MS = 30;
    public static final int HOLD_MS = 20;

    private final int kafkaBrokers;
    private final boolean relayed;

    Destination(int kafkaBrokers, boolean relayed) {
        this.kafkaBrokers = kafkaBrokers;
        this.relayed = relayed;
    }

    /** How many real brokers it takes. Destinations with the same number share a cluster. */
    public int kafkaBrokers() {
        return kafkaBrokers;
    }

    /** Whether traffic goes through the relay that delays it. */
    public boolean isRelayed() {
        return relayed;
    }
}
