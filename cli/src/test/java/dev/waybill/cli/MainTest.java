package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.support.Run;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void helpListsTheCommands() {
        Run run = Run.waybill("--help");

        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("produce").doesNotContain("\033");
    }

    @Test
    void aMistypedFlagGetsASuggestionAndNoTrace() {
        Run run = Run.waybill("produce", "--bootstrap-sever", "x");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("--bootstrap-server").doesNotContain("Exception");
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aMalformedSettingIsNotRepeated() {
        Run run = Run.waybill("produce", "-X", "ssl.key.password:hunter2");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("KEY=VALUE").doesNotContain("hunter2");
    }

    @Test
    void aSettingInTheWrongPlaceIsNotRepeated() {
        assertThat(Run.waybill("produce", "--dry-run", "-X", "acks=1", "ssl.key.password=hunter2")
                        .err())
                .contains("its own -X")
                .doesNotContain("hunter2");
        assertThat(Run.waybill("produce", "--propety=ssl.key.password=hunter2").err())
                .contains("--propety")
                .doesNotContain("hunter2");
    }

    @Test
    void controlCharactersInAMessageAreSpelledOut() {
        Run run = Run.waybill("produce", "--command-config", "a\033[2Jb");

        assertThat(run.err()).contains("a\\u001b[2Jb", "no such file").doesNotContain("\033");
    }

    @Test
    void verboseAddsTheStackTrace() {
        assertThat(Run.waybill("produce", "--verbose").err()).contains("    at dev.waybill.cli");
    }
}
