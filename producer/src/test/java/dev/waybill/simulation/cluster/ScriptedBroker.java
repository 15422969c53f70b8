package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import dev.waybill.simulation.world.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.common.errors.NetworkException;

/**
 * Describes a cluster of one broker and one topic that does only what a test tells it, and records the requests that it
 * is sent. Fields may be changed while the producer runs, except where they say otherwise.
 */
public final class ScriptedBroker {
    public static final String TOPIC = "a";

    /**
     * A Produce request, as it left the producer.
     *
     * @param ahead how many requests on its connection were unanswered then
     */
    public record Request(long sentNs, String connection, int ahead, List<Integer> batchBytes) {
        public int bytes() {
            return batchBytes.stream().mapToInt(Integer::intValue).sum();
        }
    }

    // Read once, when the cluster is made.
    public Release release = Release.KAFKA_4_4;
    public int partitions = 12;
    public int maxMessageBytes = 1_048_588;

    public long roundTripNs = World.MS / 10;

    /** What a connection's set-up takes beyond its round trips, as in a JVM that has just started. */
    public long setupNs;

    /** The most that is added at random to each way of a round trip. */
    public int jitterNs;

    /** How long each Produce request occupies its connection, as a wait for replicas does. */
    public long holdNs;

    /** What is added to that for each byte. */
    public int nsPerByte = 1;

    /** The throttle time of the next Produce reply. */
    public int throttleOnceMs;

    /** The errors that the next batches are refused with, one each. */
    public final Queue<ErrorCode> refusals = new ArrayDeque<>();

    /** Whether requests are carried out and not answered. */
    public boolean losesReplies;

    /** How many of the next connections to the advertised address fail their login. */
    public int loginsToFail;

    /** How many of the next connections reach a process that knows of no brokers. */
    public int connectionsWithoutMetadata;

    /** Connections to the advertised address beyond this many are refused. */
    public int maxConnections = Integer.MAX_VALUE;

    private final List<Request> requests = new ArrayList<>();
    private final Set<ModelLink> open = new LinkedHashSet<>();
    private int connectionsMade;

    public List<Request> requests() {
        return requests;
    }

    /** The connections to the advertised address that are open now. */
    public int openConnections() {
        open.removeIf(ModelLink::isClosed);
        return open.size();
    }

    /** How often the producer has dialled the advertised address. */
    public int connectionsMade() {
        return connectionsMade;
    }

    /** Resets the oldest connection that is open. */
    public void resetOldestConnection() {
        open.removeIf(ModelLink::isClosed);
        open.iterator().next().fail(new NetworkException("connection reset"));
    }

    boolean accepts(ModelLink link) {
        connectionsMade++;
        return openConnections() < maxConnections && open.add(link);
    }

    void record(long nowNs, ModelLink link, int ahead, Produce.Call call) {
        requests.add(new Request(
                nowNs,
                link.toString(),
                ahead,
                call.parts().stream().map(part -> part.batch().remaining()).toList()));
    }

    long serviceNs(List<Batch> batches) {
        return holdNs + nsPerByte * batches.stream().mapToLong(Batch::bytes).sum();
    }

    int takeThrottleMs() {
        int throttleMs = throttleOnceMs;
        throttleOnceMs = 0;
        return throttleMs;
    }
}
