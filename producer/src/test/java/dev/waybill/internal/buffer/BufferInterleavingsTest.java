package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Interleavings;
import dev.waybill.internal.support.VirtualClock;
import dev.waybill.internal.wire.batch.HeaderBlock;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Senders against each other and against the engine's part, which the tests play. */
@Tag("slow")
class BufferInterleavingsTest {
    private static final Settings SETTINGS = SettingsReader.read(Configs.parse(
            Map.<String, Object>of("bootstrap.servers", "127.0.0.1:9092", "batch.size", 100),
            new ByteArraySerializer(),
            new ByteArraySerializer()));
    private static final TopicLayout LAYOUT = new TopicLayout(
            "prices", List.of(new PartitionLayout(1, 0, List.of(1), List.of(1), List.of())), Map.of(), null);

    @Test
    void everyRecordIsInOneBatchInItsSendersOrderHoweverTheBatchesAreSealed() {
        Interleavings.explore(() -> {
            Scene scene = new Scene();

            Interleavings.race(
                    () -> IntStream.of(1, 2).forEach(scene::append),
                    () -> IntStream.of(11, 12).forEach(scene::append),
                    scene::sealWhatIsOpen);

            scene.sealWhatIsOpen();
            List<Integer> sent = scene.sent();
            Interleavings.check(sent.size() == 4 && sent.containsAll(List.of(1, 2, 11, 12)), "Lost or doubled");
            Interleavings.check(sent.indexOf(1) < sent.indexOf(2) && sent.indexOf(11) < sent.indexOf(12), "Reordered");
            Interleavings.check(scene.shared.incomplete.totals().pending() == 4, "Miscounted");
        });
    }

    @Test
    void noRecordIsAcceptedOnceAClosedProducerIsFoundDrained() {
        Interleavings.explore(() -> {
            Scene scene = new Scene();
            boolean[] foundDrained = new boolean[1];

            Interleavings.race(() -> scene.appendUnlessClosed(1), () -> {
                scene.shared.sendState.close();
                foundDrained[0] = scene.shared.incomplete.isAllDecided();
            });

            scene.sealWhatIsOpen();
            boolean accepted = !scene.sent().isEmpty();
            Interleavings.check(!(accepted && foundDrained[0]), "A record would get no verdict");
            Interleavings.check(accepted || scene.shared.budget.usedBytes() == 0, "Memory was lost");
        });
    }

    @Test
    void aRoutingIsNeverShownAheadOfARecordThatWaitsForIt() {
        Interleavings.explore(() -> {
            Scene scene = new Scene();
            Topic topic = scene.shared.metadata.topic("prices");
            SerializedRecord record = new SerializedRecord(0, null, null, new HeaderBlock());
            boolean[] results = new boolean[2];

            Interleavings.race(
                    () -> results[0] =
                            scene.shared.appender.appendUnrouted("prices", record, 0, null, 0, (at, error) -> {}),
                    () -> results[1] = topic.tryShow(scene.routing));

            Interleavings.check(results[0] != results[1], "Both won, or neither");
            Interleavings.check(results[0] != scene.shared.incomplete.isAllDecided(), "Miscounted");
        });
    }

    @Test
    void aCommitIsNeverDecidedTogetherWithAFailure() {
        Interleavings.explore(() -> {
            Transaction transaction = new Transaction();
            KafkaException cause = new KafkaException();
            boolean[] results = new boolean[2];

            Interleavings.race(
                    () -> results[0] = transaction.fail(cause), () -> results[1] = transaction.decideCommit());

            Interleavings.check(results[0] != results[1], "Both won, or neither");
        });
    }

    private static final class Scene implements Mailbox.Reader {
        final SharedState shared = new SharedState(
                SETTINGS, new VirtualClock(), new ImmediateCallbacks(), ProducerListener.NONE, () -> {}, null);
        final Routing routing = new TopicBuffers("prices", SETTINGS).routing(LAYOUT, new Random(1), null);
        private final List<ProducerBatch> batches = new ArrayList<>();

        /** What each batch held at the moment when it was found sealed. */
        private final List<List<SerializedRecord>> contents = new ArrayList<>();

        void append(int number) {
            shared.appender.append(
                    AppendMode.SEND,
                    routing.partitionBuffer(0, null, 0, -1, 0),
                    0,
                    0,
                    number,
                    null,
                    0,
                    -1,
                    null,
                    0,
                    -1,
                    new HeaderBlock(),
                    null,
                    null,
                    0);
        }

        void appendUnlessClosed(int number) {
            try {
                append(number);
            } catch (KafkaException | IllegalStateException closed) {
                // The test finds no record then.
            }
        }

        void sealWhatIsOpen() {
            shared.mailbox.deliver(this);
            while (contents.size() < batches.size()
                    && batches.get(contents.size()).seal()) {
                contents.add(batches.get(contents.size()).builder().records());
            }
        }

        List<Integer> sent() {
            return contents.stream()
                    .flatMap(List::stream)
                    .map(record -> (int) record.timestampMs())
                    .toList();
        }

        @Override
        public void batchOpened(ProducerBatch batch) {
            batch.queueInOrder(batches::add);
        }

        @Override
        public void batchFilled(PartitionBuffer partition) {}

        @Override
        public void topicWanted(Topic topic, int partition, long sinceNs) {}
    }
}
