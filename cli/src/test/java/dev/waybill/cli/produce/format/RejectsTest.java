package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Main;
import dev.waybill.cli.support.Child;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RejectsTest {
    @TempDir
    Path folder;

    @Test
    void aUsageErrorThatIsFoundWhileReadingChangesNoFile() throws IOException {
        Path earlier = Files.writeString(folder.resolve("earlier"), "kept");
        Path absent = folder.resolve("absent");

        for (Path rejects : List.of(earlier, absent)) {
            assertThat(Preview.of("a,b\n1,2\n", "--format=csv", "--key-field=c", "--rejects=" + rejects)
                            .status())
                    .isEqualTo(2);
        }

        assertThat(earlier).hasContent("kept");
        assertThat(absent).doesNotExist();
    }

    @Test
    void aRunWithoutRejectsLeavesAnEmptyFile() throws IOException {
        Path earlier = Files.writeString(folder.resolve("earlier"), "stale");

        Preview.of("", "--rejects=" + earlier);

        assertThat(earlier).isEmptyFile();
    }

    @Test
    void onlyWhatCanBeSentAgainIsSaidToBe() throws IOException {
        Path input = folder.resolve("in");
        try (RandomAccessFile sparse = new RandomAccessFile(input.toFile(), "rw")) {
            sparse.writeBytes("no JSON\n{\"value\":1,\"topic\":\"a b\"}\n{\"value\":\"" + "x".repeat(200) + "\"}\n");
            sparse.setLength(65 << 20);
        }
        Path rejects = folder.resolve("rejects");

        Preview preview =
                Preview.of("", "--format=jsonl", "-Xmax.request.size=100", "--rejects=" + rejects, input.toString());

        assertThat(preview.summary())
                .contains(
                        "1 saved in " + rejects + ", which --format jsonl can send again",
                        "1 saved in " + rejects + " but too large",
                        "1 kept in",
                        "1 too large to keep");
        assertThat(Preview.of("", "--format=jsonl", "-tt", rejects.toString()).summary())
                .contains("2 would be sent, 2 would not");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFullDiskLeavesWholeLines() throws Exception {
        Path input = Files.writeString(folder.resolve("in"), ("x".repeat(100) + "\n").repeat(200));
        Path rejects = folder.resolve("rejects");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 8; exec \"$@\"", "sh"));
        command.addAll(Child.java(
                        List.of("-XX:-UsePerfData", Main.class.getName()),
                        "produce",
                        "--dry-run",
                        "--format=jsonl",
                        "--rejects=" + rejects,
                        input.toString())
                .command());

        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(Files.readString(rejects)).endsWith("\"}\n");
        assertThat(out)
                .contains(
                        "cannot write the rejects file",
                        " " + Files.readAllLines(rejects).size() + " kept in");
    }
}
