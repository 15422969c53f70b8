package dev.waybill.bench.plan;

import dev.waybill.bench.plan.ClientSpec.Kind;
import java.util.List;

/** Who takes part, and how the peers are tuned. Waybill is never tuned. */
final class ClientSpecs {
    static final ClientSpec WAYBILL = ClientSpec.of("waybill", Kind.WAYBILL);
    static final ClientSpec WRITER = ClientSpec.of("writer", Kind.TOPIC_WRITER);
    static final ClientSpec KAFKA_DEFAULTS = ClientSpec.of("kafka-defaults", Kind.KAFKA_PRODUCER);
    static final ClientSpec KAFKA_TUNED = ClientSpec.of("kafka-tuned", Kind.KAFKA_PRODUCER);
    static final ClientSpec CEILING = ClientSpec.of("ceiling", Kind.CEILING, "batch.size=262144", "connections=1");

    /** A broker serves one request per connection at a time, so a second connection lets it use a second core. */
    static final ClientSpec CEILING_2 = ClientSpec.of("ceiling-2", Kind.CEILING, "batch.size=262144", "connections=2");

    /** With the guarantees and the key hashing that the Java producers have by default. */
    static final ClientSpec LIBRDKAFKA = ClientSpec.of(
            "librdkafka",
            Kind.LIBRDKAFKA,
            "acks=all",
            "enable.idempotence=true",
            "partitioner=murmur2_random",
            "socket.nagle.disable=true");

    static final List<String> PEERS = List.of(KAFKA_DEFAULTS.name(), KAFKA_TUNED.name(), LIBRDKAFKA.name());

    private static final int MIB = 1 << 20;

    private ClientSpecs() {}

    /** The clients for a flat-out run. The more partitions, the longer a batch must linger to fill. */
    static List<ClientSpec> forThroughput(int partitions) {
        boolean many = partitions > 100;
        String linger = "linger.ms=" + (many ? 100 : 20);
        // KafkaProducer takes a whole batch.size for each open batch, and stalls unless a few per partition fit.
        int batchSize = Math.min(MIB / 4, Integer.highestOneBit(32 * MIB / partitions));
        return List.of(
                WAYBILL,
                KAFKA_DEFAULTS,
                KAFKA_TUNED.with(List.of(
                        "batch.size=" + batchSize,
                        linger,
                        "buffer.memory=" + (many ? 128 : 32) * MIB,
                        "max.request.size=" + 4 * MIB,
                        "send.buffer.bytes=-1")),
                LIBRDKAFKA.with(List.of(linger, "queue.buffering.max.messages=" + (many ? 500_000 : 100_000))));
    }

    /** The clients for a run that is judged by latency. */
    static List<ClientSpec> forLatency() {
        List<String> atOnce = List.of("linger.ms=0");
        return List.of(WAYBILL, KAFKA_DEFAULTS, KAFKA_TUNED.with(atOnce), LIBRDKAFKA.with(atOnce));
    }

    /** Waybill at each level of guarantee. */
    static List<ClientSpec> forDurability() {
        return List.of(
                ClientSpec.of("acks-0", Kind.WAYBILL, "acks=0", "enable.idempotence=false"),
                ClientSpec.of("acks-1", Kind.WAYBILL, "acks=1", "enable.idempotence=false"),
                ClientSpec.of("acks-all", Kind.WAYBILL, "acks=all", "enable.idempotence=false"),
                ClientSpec.of("idempotent", Kind.WAYBILL, "acks=all", "enable.idempotence=true"));
    }
}
