package dev.waybill.internal.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderCheckTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"notes.txt", "reserve", "photos/cat.jpg", "a/b/c"})
    void aFolderOfOtherFilesIsRefusedUntouched(String file) throws IOException {
        create(file);
        Path top = Path.of(file).getName(0);

        assertThatThrownBy(() -> open(dir)).hasMessageContainingAll(dir.toString(), "other files, such as " + top);

        assertThat(dir.toFile().list()).containsExactly(top.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"lost+found/#12", ".snapshot/hourly/x", ".gitkeep", "lock", "audit/lock", "audit/waybill-spool-1"
            })
    void whatAVolumeOrAnotherSpoolPutsThereIsNoObstacle(String file) throws IOException {
        create(file);

        open(dir);

        assertThat(dir.resolve("waybill-spool-1")).exists();
    }

    @Test
    void aSpoolOpensWithOtherFilesInItOrWithoutItsEmptyOne() throws IOException {
        Version1.copyTo(dir);
        create("refused.jsonl");
        open(dir);
        Files.delete(dir.resolve("waybill-spool-1"));
        open(dir);

        assertThat(SpoolFolder.status(dir).spool().records()).isEqualTo(5);
    }

    @Test
    void aFileIsCalledOne() throws IOException {
        create("file");

        assertThatThrownBy(() -> open(dir.resolve("file"))).hasMessageContaining("it is a file, not a folder");
    }

    private void create(String file) throws IOException {
        Files.createDirectories(dir.resolve(file).getParent());
        Files.createFile(dir.resolve(file));
    }

    private static void open(Path folder) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", "127.0.0.1:1", "waybill.spool.dir", folder, "waybill.spool.max.bytes", 1 << 20);
        new WaybillProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()).close();
    }
}
