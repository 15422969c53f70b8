package dev.waybill.internal.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.LogPosition;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.wire.batch.ProducerId;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A spool of version 1 on a real disk, as the command line sees it. */
class SpoolFolderTest {
    private static final List<String> WAITING = List.of(
            "audit-null at 6 5=no partition yet",
            "orders-1 at 2 2=with headers trace:é empty:null",
            "orders-1 at 3 3=null",
            "orders-0 at 1 1=in doubt",
            "orders-0 at 5 null=names a partition");

    @TempDir
    Path dir;

    @BeforeEach
    void copyVersion1() throws IOException {
        Version1.copyTo(dir);
    }

    @Test
    void version1IsReadWithoutBeingChanged() throws IOException {
        List<String> setAside = new ArrayList<>();
        SpoolFolder.exportSetAside(dir, (record, error) -> setAside.add(Version1.describe(record) + ": " + error));
        SpoolFolder.Status status = SpoolFolder.status(dir);

        assertThat(waiting()).isEqualTo(WAITING);
        assertThat(setAside).containsExactly("orders-1 at 4 4=refused: MESSAGE_TOO_LARGE");
        assertThat(status.clusterId()).isEqualTo("fixture-cluster");
        assertThat(status.owner()).isEmpty();
        assertThat(status.spool().damagedBytes()).as("a torn tail is no damage").isZero();
        assertThat(status.spool().topics())
                .map(topic -> topic.name() + " " + topic.records() + " " + topic.setAside())
                .containsExactly("audit 1 0", "orders 4 1");
        assertUnchanged();
    }

    @Test
    void version1KeepsTheNumbersOfItsBatchInDoubt() throws IOException {
        Frame.Progress progress = progress();

        assertThat(progress.searchFrom()).isEqualTo(new LogPosition(new Uuid(1, 2), 41));
        assertThat(progress.numbered())
                .containsExactly(
                        new NumberedBatch(progress.done(), 1, new ProducerId(7, (short) 3), 5, 1_790_000_000_004L));
        assertThat(waiting()).isEqualTo(WAITING);
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        Files.createFile(dir.resolve("waybill-spool-2"));
        Map<String, Object> settings = Map.of("bootstrap.servers", "127.0.0.1:1", "waybill.spool.dir", dir);

        assertThatThrownBy(() -> new WaybillProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()))
                .hasMessageContainingAll(dir.toString(), "newer format waybill-spool-2");
        assertThatThrownBy(() -> SpoolFolder.discardSetAside(dir, null)).hasMessageContaining("newer format");
        assertThat(dir.resolve("lock")).doesNotExist();
        assertUnchanged();
    }

    @Test
    void damageCostsItsOwnFrameAndIsKept() throws IOException {
        byte[] segment = Version1.files().get(Version1.SEALED);
        segment[new String(segment, StandardCharsets.ISO_8859_1).indexOf("with headers")] ^= 1;
        Files.write(dir.resolve(Version1.SEALED), segment);

        assertThat(waiting()).containsExactly(WAITING.get(0), WAITING.get(3), WAITING.get(4));
        try (SpoolLog log = open()) {
            assertThat(log.reader().read(log.catalog().queue(new QueueId("orders", 1)), 0))
                    .isNull();
            assertThat(log.damage().lostRecords()).isEqualTo(2);
        }
        assertThat(dir).isDirectoryContaining("glob:**.damaged");
    }

    @Test
    void discardingATopicLeavesTheOthersAndWhatIsSetAside() throws IOException {
        assertThat(SpoolFolder.discardWaiting(dir, "orders")).isEqualTo(4);

        assertThat(waiting()).containsExactly(WAITING.get(0));
        assertThat(SpoolFolder.discardSetAside(dir, "audit")).isZero();
        assertThat(SpoolFolder.discardSetAside(dir, "orders")).isOne();
    }

    @Test
    void anotherClusterGetsNoneOfTheOldOnesNumbers() throws IOException {
        SpoolFolder.forgetCluster(dir);

        assertThat(SpoolFolder.status(dir).clusterId()).isEmpty();
        assertThat(progress().numbered()).isEmpty();
        assertThat(progress().doubtfulBefore()).isEqualTo(progress().done() + 1);
        assertThat(waiting()).isEqualTo(WAITING);
    }

    private List<String> waiting() throws IOException {
        List<String> records = new ArrayList<>();
        SpoolFolder.exportWaiting(dir, record -> records.add(Version1.describe(record)));
        return records;
    }

    private SpoolLog open() throws IOException {
        return new SpoolLog(LocalDisk.own(dir), 1 << 20, 0, new Random(0));
    }

    private Frame.Progress progress() throws IOException {
        try (SpoolLog log = open()) {
            return log.catalog().queue(new QueueId("orders", 0)).progress();
        }
    }

    private void assertUnchanged() {
        Version1.files().forEach((name, bytes) -> assertThat(dir.resolve(name)).hasBinaryContent(bytes));
    }
}
