package dev.waybill.simulation;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.support.Nanos;
import dev.waybill.simulation.SentRecord.Via;
import dev.waybill.simulation.cluster.Cluster;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Makes up records, sends them in each of the ways that the producer offers, and notes every verdict. */
final class RecordSource {
    /** A record with a value of up to this size fits every limit that a run can have. */
    static final int LARGEST_SOUND_VALUE = 500;

    private final World world;
    private final SeededRandom random;
    private final Cluster cluster;
    private final SimulatedProducer producer;
    private final List<SentRecord> records = new ArrayList<>();
    private final Map<SentRecord, Future<RecordMetadata>> futures = new LinkedHashMap<>();
    private final Map<String, Writer> writers = new HashMap<>();
    private final Map<TopicPartition, SentRecord> lastCalledBack = new HashMap<>();
    private final List<Via> ways;
    private final int badOneIn;
    private final boolean sendsFromCallbacks;
    private Transaction transaction;

    RecordSource(World world, Cluster cluster, SimulatedProducer producer, boolean transactional) {
        this.world = world;
        this.random = world.random();
        this.cluster = cluster;
        this.producer = producer;
        ways = random.oneIn(2) ? List.of(Via.values()) : List.of(random.pick(List.of(Via.values())));
        badOneIn = random.pick(15, 60, Integer.MAX_VALUE, Integer.MAX_VALUE);
        sendsFromCallbacks = !transactional && random.oneIn(4);
        producer.afterEachTurn(this::pollFutures);
    }

    /** Every record so far, each at the position of its number. */
    List<SentRecord> records() {
        return records;
    }

    void enter(Transaction open) {
        transaction = open;
    }

    void sendAny() {
        send(random.pick(ways), anyRecord());
    }

    /** Sends a record that nothing is wrong with. */
    SentRecord probe(String topic, int partition) {
        return send(Via.CALLBACK, new ProducerRecord<>(topic, partition, null, Payload.of(records.size(), 20, false)));
    }

    private ProducerRecord<byte[], byte[]> anyRecord() {
        String topic = random.pick(cluster.topicNames());
        int size = random.between(Payload.MIN_BYTES, random.pick(20, 150, LARGEST_SOUND_VALUE));
        Integer partition = cluster.topic(topic) != null && random.oneIn(2)
                ? random.between(0, cluster.topic(topic).partitionCount() - 1)
                : null;
        boolean invalid = false;
        if (random.oneIn(badOneIn)) {
            switch (random.between(0, 7)) {
                case 0 -> topic = "missing";
                case 1 -> partition = 4;
                case 2 -> size = RandomSettings.RECORD_LIMIT;
                case 3, 4 -> size = 1_600;
                default -> invalid = true;
            }
        }
        byte[] key = random.oneIn(2) ? new byte[] {(byte) random.between(0, 255), 'k'} : null;
        return new ProducerRecord<>(topic, partition, key, Payload.of(records.size(), size, invalid));
    }

    private SentRecord send(Via via, ProducerRecord<byte[], byte[]> record) {
        long calledNs = world.nowNs();
        long lagNs = world.injects(Fault.SLOW_SENDER) ? Math.min(calledNs, random.spanNs(100)) : 0;
        SentRecord sent = new SentRecord(records.size(), via, record, producer.inCallback(), calledNs - lagNs);
        sent.backdated = lagNs > 0;
        records.add(sent);
        if (transaction != null) {
            transaction.records.add(sent);
        }
        world.trace(
                "record %d of %d bytes is sent to %s-%s by %s",
                sent.id, record.value().length, record.topic(), record.partition(), via);
        try {
            producer.backdateNextCall(lagNs);
            hand(sent);
        } catch (KafkaException | IllegalStateException thrown) {
            // A call that throws has given its verdict that way.
            sent.thrown = true;
            decide(sent, -1, -1, Failure.unsent(false).attachTo(thrown));
        }
        sent.accepted = true;
        sent.decidedInSend = sent.isDecided();
        long mayBlockNs = via == Via.ASYNC
                ? 0
                : producer.core.shared().settings.delivery().maxBlockNs();
        world.check(world.nowNs() - calledNs <= mayBlockNs, "Sending record %d blocked for too long", sent.id);
        return sent;
    }

    private void hand(SentRecord sent) {
        switch (sent.via) {
            case CALLBACK -> producer.sender.send(sent.record, (where, error) -> calledBack(sent, where, error));
            case FUTURE -> {
                futures.put(sent, producer.sender.send(sent.record, null));
                pollFutures();
            }
            case ASYNC ->
                producer.sender.sendAsync(sent.record).whenComplete((where, error) -> calledBack(sent, where, error));
            case WRITER ->
                writers.computeIfAbsent(sent.record.topic(), Writer::new).write(sent);
        }
    }

    private void calledBack(SentRecord sent, RecordMetadata where, Throwable error) {
        decide(sent, where == null ? -1 : where.partition(), where == null ? -1 : where.offset(), error);
        if (!sent.accepted) {
            return;
        }
        world.check(producer.inCallback(), "The callback of %s ran on the wrong thread", sent);
        if (sent.partition >= 0
                && !sent.fromCallback
                && !sent.backdated
                && (error == null || sent.failure().attempts() > 0)) {
            SentRecord last = lastCalledBack.put(new TopicPartition(sent.record.topic(), sent.partition), sent);
            world.check(last == null || last.id < sent.id, "%s was called back after %s", sent, last);
        }
        if (sendsFromCallbacks && !world.faultsHaveStopped() && random.oneIn(6)) {
            send(Via.ASYNC, anyRecord());
        }
        if (random.oneIn(500)) {
            world.check(flushIsRefused(), "flush was allowed inside a callback");
        }
    }

    private boolean flushIsRefused() {
        try {
            producer.flusher.flush(Nanos.LONGEST);
            return false;
        } catch (KafkaException refused) {
            return true;
        }
    }

    private void pollFutures() {
        futures.entrySet().removeIf(entry -> entry.getValue().isDone() && collect(entry.getKey(), entry.getValue()));
    }

    private boolean collect(SentRecord sent, Future<RecordMetadata> future) {
        try {
            RecordMetadata where = future.get();
            decide(sent, where.partition(), where.offset(), null);
        } catch (ExecutionException failed) {
            decide(sent, -1, -1, failed.getCause());
        } catch (InterruptedException impossible) {
            throw new IllegalStateException(impossible);
        }
        return true;
    }

    private void decide(SentRecord sent, int partition, long offset, Throwable error) {
        world.check(!sent.isDecided(), "%s got a second verdict: %s", sent, error);
        world.check(
                error == null || DeliveryFailure.of(error).isPresent(),
                "Record %d failed with no outcome: %s",
                sent.id,
                error);
        sent.decidedNs = world.nowNs();
        sent.partition = partition >= 0 ? partition : Objects.requireNonNullElse(sent.record.partition(), -1);
        sent.offset = offset;
        sent.error = error;
        world.trace("%s", sent);
    }

    /** A TopicWriter used as intended: from one array, which is overwritten as soon as a call returns. */
    private final class Writer {
        private static final int KEY_AT = 3;
        private static final int VALUE_AT = 8;

        private final TopicWriter writer;
        private final byte[] reused = new byte[VALUE_AT + RandomSettings.RECORD_LIMIT];
        private final Map<Integer, Listener> byPartition = new HashMap<>();

        Writer(String topic) {
            writer = producer.sender.writer(topic);
        }

        void write(SentRecord sent) {
            // Success comes as a count for a partition, so only records known to share one can share a listener.
            // A backdated call stands for another thread's, which has no place in the order of this one's.
            Integer partition = sent.record.partition();
            Listener listener = partition == null || sent.backdated
                    ? new Listener()
                    : byPartition.computeIfAbsent(partition, unused -> new Listener());
            listener.records.add(sent);
            writer.listener(listener);
            if (partition != null) {
                writer.partition(partition);
            }
            byte[] key = sent.record.key();
            byte[] value = sent.record.value();
            if (key != null) {
                writer.key(ByteBuffer.wrap(reused).put(KEY_AT, key).array(), KEY_AT, key.length);
            }
            System.arraycopy(value, 0, reused, VALUE_AT, value.length);
            writer.write(sent.id, reused, VALUE_AT, value.length);
            Arrays.fill(reused, 0, VALUE_AT + value.length, (byte) -1);
        }
    }

    private final class Listener implements TopicWriter.Listener {
        final List<SentRecord> records = new ArrayList<>();

        @Override
        public void onWritten(int partition, int count) {
            List<SentRecord> oldest = records.stream()
                    .filter(sent -> !sent.isDecided())
                    .limit(count)
                    .toList();
            world.check(oldest.size() == count, "A writer was told of more records than it wrote");
            oldest.forEach(sent -> decide(sent, partition, -1, null));
        }

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> copy, Exception error) {
            SentRecord sent = RecordSource.this.records.get((int) id);
            boolean same =
                    Arrays.equals(copy.key(), sent.record.key()) && Arrays.equals(copy.value(), sent.record.value());
            world.check(same && records.contains(sent), "A writer was handed another record as number %d", id);
            decide(sent, Objects.requireNonNullElse(copy.partition(), -1), -1, error);
        }
    }
}
