package dev.waybill.simulation;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import dev.waybill.simulation.world.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Stands between the engine and the network, and sees exactly what the engine sees. It checks the rules of idempotence
 * on each request, since breaking one does visible harm only if further faults happen to follow.
 */
final class ProduceMonitor implements Network {
    private static final int BATCHES_BROKER_KEEPS = 5;

    private record InFlight(Request<?> request, List<ProduceAttempt> attempts, long unknownVerdictsBefore) {}

    private final World world;
    private final Network network;
    private final Settings settings;
    private final LongSupplier unknownVerdicts;
    private final Map<Integer, List<ProduceAttempt>> attemptsByRecord = new HashMap<>();
    private final Map<TopicPartition, Integer> batchesInFlight = new HashMap<>();
    private final Map<TopicPartition, MonitoredLink> lastLinks = new HashMap<>();
    private final Map<Endpoint, MonitoredLink> lastLinkByBroker = new HashMap<>();
    private boolean windowWasFull;
    private boolean usedParallelConnections;

    /** {@code unknownVerdicts} counts the records that have failed as {@code UNKNOWN}, reported yet or not. */
    ProduceMonitor(World world, Network network, Settings settings, LongSupplier unknownVerdicts) {
        this.world = world;
        this.network = network;
        this.settings = settings;
        this.unknownVerdicts = unknownVerdicts;
    }

    @Override
    public Link connect(Endpoint endpoint, String clusterId, Link.Listener listener) {
        MonitoredLink monitored = new MonitoredLink(endpoint, listener);
        monitored.link = network.connect(endpoint, clusterId, monitored);
        return monitored;
    }

    /** Whether an idempotent partition has had as many batches in flight as it may. */
    boolean windowWasFull() {
        return windowWasFull;
    }

    /** Whether Produce requests have been in flight on two connections to one broker at once. */
    boolean usedParallelConnections() {
        return usedParallelConnections;
    }

    /** Whether, when it gave its verdict, the producer may have lacked proof that the record was not written. */
    boolean mayHaveBeenInDoubt(SentRecord sent) {
        return attemptsByRecord.getOrDefault(sent.id, List.of()).stream()
                .anyMatch(attempt -> !attempt.provenUnwritten || attempt.overlappedUnknownVerdict);
    }

    /**
     * Whether a retry under its old numbers could no longer settle a record's doubt: the broker has rejected those
     * numbers, or an earlier batch has left a gap before them.
     */
    boolean wasOutOfSequence(SentRecord sent) {
        List<ProduceAttempt> own = attemptsByRecord.get(sent.id);
        ProduceAttempt last = own.get(own.size() - 1);
        // Numbers alone do not identify a batch, since they come round again after the largest.
        record Numbered(ProduceAttempt.Numbers numbers, List<Integer> recordIds) {}
        Map<Numbered, Boolean> earlierSucceeded = new HashMap<>();
        attemptsByRecord.values().stream()
                .flatMap(List::stream)
                .filter(other -> other.partition.equals(last.partition) && other.numbers.precede(last.numbers))
                .forEach(other -> earlierSucceeded.merge(
                        new Numbered(other.numbers, other.recordIds), other.succeeded(), Boolean::logicalOr));
        return last.answer == ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER || earlierSucceeded.containsValue(false);
    }

    private ProduceAttempt begin(Produce.Part part, MonitoredLink link) {
        ProduceAttempt attempt = new ProduceAttempt(part);
        int inFlight = batchesInFlight.merge(attempt.partition, 1, Integer::sum);
        world.check(
                lastLinks.put(attempt.partition, link) == link || inFlight == 1,
                "%s has batches in flight on two connections",
                attempt.partition);
        Settings.Delivery delivery = settings.delivery();
        int window = delivery.stopOnFailure() ? 1 : BATCHES_BROKER_KEEPS;
        world.check(
                !delivery.idempotent() || inFlight <= window,
                "%s has %d batches in flight",
                attempt.partition,
                inFlight);
        windowWasFull |= delivery.idempotent() && inFlight == BATCHES_BROKER_KEEPS;
        for (int id : attempt.recordIds) {
            List<ProduceAttempt> attempts = attemptsByRecord.computeIfAbsent(id, unused -> new ArrayList<>());
            for (ProduceAttempt earlier : attempts) {
                world.check(
                        !delivery.idempotent() || earlier.provenUnwritten || earlier.numbers.equals(attempt.numbers),
                        "Record %d may have been written under %s, and is sent again under %s",
                        id,
                        earlier.numbers,
                        attempt.numbers);
            }
            attempts.add(attempt);
        }
        return attempt;
    }

    private void end(InFlight request) {
        for (ProduceAttempt attempt : request.attempts) {
            attempt.overlappedUnknownVerdict = unknownVerdicts.getAsLong() > request.unknownVerdictsBefore;
            batchesInFlight.merge(attempt.partition, -1, Integer::sum);
        }
    }

    private final class MonitoredLink implements Link, Link.Listener {
        private final Endpoint endpoint;
        private final Link.Listener listener;
        private final Queue<InFlight> unwritten = new ArrayDeque<>();
        private final Queue<InFlight> unanswered = new ArrayDeque<>();
        private Link link;

        MonitoredLink(Endpoint endpoint, Link.Listener listener) {
            this.endpoint = endpoint;
            this.listener = listener;
        }

        @Override
        public void send(Request<?> request, short version) {
            List<ProduceAttempt> attempts = new ArrayList<>();
            if (request instanceof Produce.Call call) {
                world.check(
                        unwritten.size() + unanswered.size()
                                < settings.connections().maxInFlight(),
                        "%s has more requests in flight than the setting allows",
                        link);
                call.parts().forEach(part -> attempts.add(begin(part, this)));
                MonitoredLink last = lastLinkByBroker.put(endpoint, this);
                usedParallelConnections |= last != null && last != this && !last.unanswered.isEmpty();
            }
            unwritten.add(new InFlight(request, attempts, unknownVerdicts.getAsLong()));
            link.send(request, version);
        }

        @Override
        public void close() {
            endAll();
            link.close();
        }

        @Override
        public void finish() {
            link.finish();
        }

        @Override
        public String stage() {
            return link.stage();
        }

        @Override
        public void onReady(ApiVersions.Reply versions) {
            listener.onReady(versions);
        }

        @Override
        public void onWritten() {
            InFlight written = unwritten.remove();
            if (written.request.expectsReply()) {
                unanswered.add(written);
            } else {
                end(written);
            }
            listener.onWritten();
        }

        @Override
        public void onReply(Object reply) {
            InFlight answered = unanswered.remove();
            for (int i = 0; i < answered.attempts.size(); i++) {
                answered.attempts
                        .get(i)
                        .answered(((Produce.Reply) reply).results().get(i).error());
            }
            end(answered);
            listener.onReply(reply);
        }

        @Override
        public void onClosed(KafkaException cause) {
            endAll();
            listener.onClosed(cause);
        }

        private void endAll() {
            // A request that the socket never took whole cannot reach a broker.
            unwritten.forEach(request -> request.attempts.forEach(attempt -> attempt.provenUnwritten = true));
            unwritten.forEach(ProduceMonitor.this::end);
            unanswered.forEach(ProduceMonitor.this::end);
            unwritten.clear();
            unanswered.clear();
        }
    }
}
