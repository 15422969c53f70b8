package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command
class SelectionTest {
    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Machine machine = new Machine();

    @Test
    void aBaselineRunsBesideWaybillAndIsComparedWithIt() {
        Workload workload = choose("one-thread", "--quick", "--baseline", System.getProperty("java.class.path"));

        assertThat(workload.clients()).extracting(ClientSpec::name).containsExactly("waybill", "waybill-baseline");
        assertThat(workload.clientsByProcess()).hasSize(2);
        assertThat(workload.targets()).contains(new Target.AgainstClient(Figure.CPU, 1, "waybill-baseline"));
        assertThat(machine.isTrial()).isTrue();
    }

    @Test
    void aBaselineWithoutWaybillIsRefused(@TempDir Path empty) {
        assertThatThrownBy(() -> choose("one-thread", "--baseline", empty.toString()))
                .hasMessageContaining("no build of Waybill in " + empty);
    }

    @Test
    void aSettingReachesOnlyTheClientThatItNamesAndReplacesItsTuning() {
        Workload workload =
                choose("one-thread", "--only", "waybill,kafka-tuned", "-X", "kafka-tuned:linger.ms=7", "-X", "acks=1");

        assertThat(workload.clients().get(0).settings()).containsExactly("acks=1");
        assertThat(workload.clients().get(1).settings())
                .contains("linger.ms=7", "acks=1")
                .doesNotContain("linger.ms=20");
        assertThat(selection.isTrial()).isTrue();
    }

    @Test
    void aSettingForAClientThatDoesNotRunIsRefused() {
        assertThatThrownBy(() -> choose("one-thread", "--quick", "-X", "kafka-tuned:linger.ms=7"))
                .hasMessageEndingWith("none of the clients that run: waybill");
    }

    private Workload choose(String... arguments) {
        new CommandLine(this).parseArgs(arguments);
        return selection.workloads(machine).get(0);
    }
}
