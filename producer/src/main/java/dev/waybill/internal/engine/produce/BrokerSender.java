package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.connection.Exchange;
import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Roster;
import dev.waybill.internal.wire.Produce;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the partitions that one broker leads into requests. A broker serves a connection's requests one at a time, so
 * once any batch is due, every partition that has one to send comes along.
 *
 * <p>With compression, sealing and sending are separate steps. If a batch that came back from a worker took the open
 * ones along, they would come back in their turn and do the same, and no batch would ever grow.
 */
final class BrokerSender {
    private final Context context;
    private final Shipping shipping;
    private final Settings settings;
    private final Connection connection;
    private final Pace pace = new Pace();
    private final Roster<PartitionSender> waiting = new Roster<>();

    /** Whether a waiting batch can grow no further, so that nothing is gained by holding it. */
    private boolean anySealed;

    /** When the oldest waiting batch that can still grow was opened. */
    private long oldestOpenedNs = Nanos.NEVER;

    private long lastRequestNs = -Pace.PATIENCE_NS;

    BrokerSender(Context context, Shipping shipping, Endpoint endpoint) {
        this.context = context;
        this.shipping = shipping;
        this.settings = context.settings();
        this.connection = new Connection(context, endpoint, 0, this::connectionFailed);
    }

    Endpoint endpoint() {
        return connection.endpoint();
    }

    Connection connection() {
        return connection;
    }

    @Nullable
    String obstacle() {
        return connection.obstacle();
    }

    boolean hasWork() {
        return !waiting.isEmpty() || connection.inFlight() > 0;
    }

    void offer(PartitionSender partition, Batch next) {
        if (waiting.isEmpty()) {
            // This sender may have had its turn in the current pass.
            context.agenda().again();
        }
        waiting.add(partition.amongWaiting);
        if (next.isSealed()) {
            anySealed = true;
        } else {
            oldestOpenedNs = Math.min(oldestOpenedNs, next.openedNs());
        }
    }

    void withdraw(PartitionSender partition) {
        waiting.remove(partition.amongWaiting);
        resetIfEmpty();
    }

    void hurry() {
        pace.relax();
    }

    /** Whether new batches would wait in any case, until a time at which the engine will have a pass. */
    boolean isPacing() {
        return isAutomatic() && !context.agenda().reached(pace.dueNs(connection.inFlight()));
    }

    /** Sends what is due. With {@code flushing}, everything is. */
    void work(boolean flushing) {
        if (waiting.isEmpty() || !connection.prepare()) {
            return;
        }
        if (shipping.compressor().isEnabled()) {
            sealAndSendApart(flushing);
            return;
        }
        while (canSend() && (anySealed || flushing || isDue())) {
            sendRequest();
            pace.startGap(context.now());
        }
    }

    private void sealAndSendApart(boolean flushing) {
        if (canSend() && oldestOpenedNs != Nanos.NEVER && (flushing || isDue())) {
            oldestOpenedNs = Nanos.NEVER;
            waiting.members().forEach(PartitionSender::sealNext);
            pace.startGap(context.now());
        }
        if (anySealed && !awaitsCompression()) {
            while (canSend() && anySealed) {
                sendRequest();
            }
        }
    }

    private boolean canSend() {
        return !waiting.isEmpty()
                && connection.inFlight() < settings.connections().maxInFlight();
    }

    /** Batches that were sealed together come back from the workers one by one, and should still leave together. */
    private boolean awaitsCompression() {
        return shipping.compressor().isBusy() && !context.agenda().reached(lastRequestNs + Pace.PATIENCE_NS);
    }

    private boolean isDue() {
        if (isAutomatic()) {
            return !isPacing();
        }
        return context.buffer().budget().isWanted()
                || context.agenda().reached(oldestOpenedNs + settings.batching().lingerNs());
    }

    private boolean isAutomatic() {
        return settings.batching().lingerNs() == Settings.AUTOMATIC;
    }

    private void sendRequest() {
        Shipment shipment = new Shipment();
        List<PartitionSender> visited = new ArrayList<>();
        while (!waiting.isEmpty()) {
            PartitionSender partition = waiting.first();
            Parcel parcel = partition.pack(this);
            if (parcel != null && !shipment.add(partition, parcel)) {
                anySealed = true;
                break;
            }
            waiting.remove(partition.amongWaiting);
            visited.add(partition);
        }
        resetIfEmpty();
        shipment.send();
        visited.forEach(PartitionSender::advance);
    }

    private void resetIfEmpty() {
        if (waiting.isEmpty()) {
            anySealed = false;
            oldestOpenedNs = Nanos.NEVER;
        }
    }

    private void connectionFailed(KafkaException cause) {
        if (cause instanceof WrongBrokerException) {
            shipping.discovery().rebootstrap();
        } else {
            shipping.discovery().refresh();
        }
        // A broker that has let us in before may only be starting up, and is worth the retries.
        if (Connection.isRefusal(cause) && !connection.wasEverReady()) {
            for (PartitionSender partition : waiting.members()) {
                partition.failWaiting(cause);
                partition.advance();
            }
        }
    }

    /** One produce request, from its first parcel to its end. */
    private final class Shipment implements Exchange<Produce.Reply> {
        private record Item(PartitionSender partition, Parcel parcel) {}

        private final List<Item> items = new ArrayList<>();
        private final List<Produce.Part> parts = new ArrayList<>();
        private final long sentNs = context.now();
        private int bytes;
        private long plainBytes;
        private int records;

        boolean add(PartitionSender partition, Parcel parcel) {
            int size = parcel.block().size();
            if (!items.isEmpty() && size > settings.batching().requestBytes() - bytes) {
                return false;
            }
            items.add(new Item(partition, parcel));
            parts.add(partition.dispatch(parcel, BrokerSender.this));
            bytes += size;
            plainBytes += parcel.block().plainSize();
            records += parcel.count();
            return true;
        }

        void send() {
            if (parts.isEmpty()) {
                return;
            }
            int ceiling = shipping.session().produceVersionCeiling();
            for (Produce.Part part : parts) {
                if (part.topicId().equals(Uuid.ZERO_UUID)) {
                    ceiling = Math.min(ceiling, Produce.FIRST_VERSION_WITH_TOPIC_IDS - 1);
                }
            }
            lastRequestNs = sentNs;
            pace.count(plainBytes, parts.size());
            context.activity().produceSent(records);
            Settings.Delivery delivery = settings.delivery();
            int timeoutMs = settings.connections().requestTimeoutMs();
            connection.send(
                    new Produce.Call(delivery.transactionalId(), delivery.acks(), timeoutMs, parts), ceiling, this);
        }

        @Override
        public void onReply(Produce.Reply reply) {
            // Judged before the verdicts go out, since a caller who waited for one will send again at once.
            if (waiting.isEmpty()
                    && !shipping.compressor().isBusy()
                    && context.buffer().mailbox().isEmpty()) {
                pace.relax();
            }
            context.activity().produceAnswered(endpoint().nodeId(), context.now() - sentNs, reply.throttleMs());
            for (int i = 0; i < items.size(); i++) {
                Item item = items.get(i);
                Produce.Result result = reply.results().get(i);
                item.partition().settle(item.parcel(), new Attempt.Answered(endpoint(), result, reply.endpoints()));
            }
        }

        @Override
        public void onSentOneWay() {
            settleAll(new Attempt.HandedOver());
        }

        @Override
        public void onLost(KafkaException cause, boolean mayHaveArrived) {
            settleAll(new Attempt.Lost(cause, mayHaveArrived));
        }

        private void settleAll(Attempt attempt) {
            items.forEach(item -> item.partition().settle(item.parcel(), attempt));
        }
    }
}
