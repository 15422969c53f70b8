package dev.waybill.bench.plan;

import dev.waybill.bench.plan.ClientSpec.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The clients of each kind of workload, and how the peers are tuned for it. Waybill is never tuned. Where the best
 * tuning is uncertain a peer has several, and Waybill is compared with whichever does best.
 */
final class ClientSpecs {
    static final ClientSpec WAYBILL = ClientSpec.of("waybill", Kind.WAYBILL);
    static final ClientSpec WRITER = ClientSpec.of("writer", Kind.TOPIC_WRITER);
    static final ClientSpec KAFKA_DEFAULTS = ClientSpec.of("kafka-defaults", Kind.KAFKA_PRODUCER);
    static final ClientSpec KAFKA_TUNED = ClientSpec.of("kafka-tuned", Kind.KAFKA_PRODUCER);
    static final ClientSpec CEILING = ClientSpec.of("ceiling", Kind.CEILING, "batch.size=262144", "connections=1");

    /** A broker serves one request per connection at a time, so a second connection lets it use a second core. */
    static final ClientSpec CEILING_2 = ClientSpec.of("ceiling-2", Kind.CEILING, "batch.size=262144", "connections=2");

    private static final ClientSpec KAFKA_TUNED_2 = ClientSpec.of("kafka-tuned-2", Kind.KAFKA_PRODUCER);
    private static final ClientSpec LIBRDKAFKA = librdkafka("librdkafka");
    private static final ClientSpec LIBRDKAFKA_2 = librdkafka("librdkafka-2");

    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;

    /** The kernel's own tuning, which goes up to several megabytes. KafkaProducer's default is a fixed 128 KiB. */
    private static final String LARGE_SOCKET_BUFFER = "send.buffer.bytes=-1";

    private ClientSpecs() {}

    /** Flat out on loopback. The more partitions, the longer a batch must linger to fill. */
    static List<ClientSpec> forThroughput(int partitions) {
        // KafkaProducer takes a whole batch.size for each open batch, and stalls unless a few per partition fit.
        int batchSize = Math.min(256 * KIB, Integer.highestOneBit(32 * MIB / partitions));
        if (partitions < 100) {
            return List.of(
                    WAYBILL,
                    batching(KAFKA_TUNED, batchSize, 20, 32, 4),
                    batching(KAFKA_TUNED_2, 1_000_000, 20, 96, 16),
                    queueing(LIBRDKAFKA, 20, 100_000));
        }
        ClientSpec tuned = batching(KAFKA_TUNED, batchSize, 100, 128, 4);
        if (partitions < 1_000) {
            return List.of(WAYBILL, tuned, queueing(LIBRDKAFKA, 100, 500_000));
        }
        // librdkafka sends a request for each batch, so small batches cost it most.
        return List.of(
                WAYBILL,
                tuned,
                batching(KAFKA_TUNED_2, 2 * batchSize, 500, 256, 16),
                queueing(LIBRDKAFKA, 500, 1_000_000));
    }

    /** Level 3 is the Java producers' default. 30,000 of these records fill the same 32 MiB as theirs. */
    static List<ClientSpec> forZstd() {
        String zstd = "compression.type=zstd";
        return List.of(
                WAYBILL.with(zstd),
                batching(KAFKA_TUNED, 256 * KIB, 20, 32, 4).with(zstd),
                batching(KAFKA_TUNED_2, 1_000_000, 100, 96, 16).with(zstd),
                queueing(LIBRDKAFKA, 100, 30_000).with(zstd, "compression.level=3"));
    }

    /** Where the brokers are the limit, small batches can cost the client no more than large ones. */
    static List<ClientSpec> forReplicas() {
        List<ClientSpec> clients = new ArrayList<>(forThroughput(12));
        clients.add(1, KAFKA_DEFAULTS);
        return List.copyOf(clients);
    }

    /** Five requests fit in a round trip, so their size sets the rate. */
    static List<ClientSpec> forRoundTrip() {
        return List.of(
                WAYBILL,
                batching(KAFKA_TUNED, 1_000_000, 20, 192, 16),
                batching(KAFKA_TUNED_2, 256 * KIB, 20, 64, 4),
                queueing(LIBRDKAFKA, 100, 300_000),
                queueing(LIBRDKAFKA_2, 20, 200_000).with("socket.send.buffer.bytes=" + 4 * MIB));
    }

    /** Five batches fit in a round trip, so they are as large as a topic takes by default. */
    static List<ClientSpec> forRoundTripToOnePartition() {
        return List.of(
                WAYBILL,
                batching(KAFKA_TUNED, MIB, 20, 32, 16),
                queueing(LIBRDKAFKA, 20, 100_000).with("batch.size=" + MIB, "message.max.bytes=" + MIB));
    }

    /** A small socket buffer can help here: the longer a request takes to write, the fuller the next one is. */
    static List<ClientSpec> forHeldReplies() {
        return List.of(
                WAYBILL,
                batching(KAFKA_TUNED, 1_000_000, 20, 192, 16).with("send.buffer.bytes=" + 128 * KIB),
                batching(KAFKA_TUNED_2, 1_000_000, 100, 96, 16),
                queueing(LIBRDKAFKA, 100, 200_000));
    }

    static List<ClientSpec> forOneAtATime() {
        return List.of(WAYBILL, KAFKA_TUNED.with("linger.ms=0"), LIBRDKAFKA.with("linger.ms=0"));
    }

    /** The defaults' 5 ms of linger also spread five requests almost evenly over the round trip. */
    static List<ClientSpec> forSteadyLoad() {
        return List.of(WAYBILL, KAFKA_DEFAULTS, KAFKA_TUNED.with("linger.ms=0"), LIBRDKAFKA.with("linger.ms=0"));
    }

    /** Requests that wait behind a held one only add to the latency, so the best tuning sends one at a time. */
    static List<ClientSpec> forSteadyLoadWithHeldReplies() {
        String oneRequest = "max.in.flight.requests.per.connection=1";
        return List.of(
                WAYBILL,
                KAFKA_DEFAULTS,
                KAFKA_TUNED.with("linger.ms=0", oneRequest),
                LIBRDKAFKA.with("linger.ms=0", oneRequest));
    }

    static List<ClientSpec> forVirtualThreads() {
        return List.of(WAYBILL, KAFKA_DEFAULTS, batching(KAFKA_TUNED, 128 * KIB, 1, 32, 4));
    }

    /** Waybill at each level of guarantee. */
    static List<ClientSpec> forDurability() {
        return List.of(
                ClientSpec.of("acks-0", Kind.WAYBILL, "acks=0", "enable.idempotence=false"),
                ClientSpec.of("acks-1", Kind.WAYBILL, "acks=1", "enable.idempotence=false"),
                ClientSpec.of("acks-all", Kind.WAYBILL, "acks=all", "enable.idempotence=false"),
                ClientSpec.of("idempotent", Kind.WAYBILL, "acks=all", "enable.idempotence=true"));
    }

    private static ClientSpec batching(ClientSpec kafka, int batchSize, int lingerMs, int bufferMib, int requestMib) {
        return kafka.with(
                "batch.size=" + batchSize,
                "linger.ms=" + lingerMs,
                "buffer.memory=" + bufferMib * MIB,
                "max.request.size=" + requestMib * MIB,
                LARGE_SOCKET_BUFFER);
    }

    /** librdkafka's defaults are already batches of a megabyte and the kernel's tuning of sockets. */
    private static ClientSpec queueing(ClientSpec librdkafka, int lingerMs, int records) {
        return librdkafka.with("linger.ms=" + lingerMs, "queue.buffering.max.messages=" + records);
    }

    /** With the guarantees and the key hashing that the Java producers have by default. */
    private static ClientSpec librdkafka(String name) {
        return ClientSpec.of(
                name,
                Kind.LIBRDKAFKA,
                "acks=all",
                "enable.idempotence=true",
                "partitioner=murmur2_random",
                "socket.nagle.disable=true");
    }
}
