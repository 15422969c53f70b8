package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionCommandTest {
    @ParameterizedTest
    @CsvSource({"waybill sa, sandbox", "waybill perf --num, --num-records", "waybill produce --boot, --bootstrap-server"
    })
    void bashCompletesALine(String typed, String completion, @TempDir Path folder) throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"), Run.waybill("completion").out());
        String pressTab = """
                source "$1"; COMP_LINE=$2; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_waybill; echo "${COMPREPLY[*]}"
                """;

        Process bash = new ProcessBuilder("bash", "-c", pressTab, "bash", script.toString(), typed).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(completion);
    }
}
