package dev.waybill.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.completion.CallbackThread;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.support.Clock;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class EngineTest {
    private final ProducerCore core = idleCore();
    private int commandsRun;

    @Test
    void commandsThatKeepComingDoNotKeepTheEngineFromItsClockAndSockets() {
        postChain(2);

        core.engine().work();
        assertThat(commandsRun).isEqualTo(1);

        assertThat(core.engine().work()).isEqualTo(StateMachine.NO_DEADLINE);
        assertThat(commandsRun).isEqualTo(2);
    }

    /** Each command arrives while the one before it is being read, as from a sender in a tight loop. */
    private void postChain(int commands) {
        if (commands > 0) {
            core.shared().mailbox.post(() -> {
                commandsRun++;
                postChain(commands - 1);
            });
        }
    }

    private static ProducerCore idleCore() {
        Map<String, Object> given = Map.of("bootstrap.servers", "127.0.0.1:9092", "enable.idempotence", false);
        Network none = (endpoint, clusterId, listener) -> {
            throw new AssertionError("Nothing needs a connection");
        };
        CallbackThread callbacks = new CallbackThread("unused", crash -> {});
        return ProducerCore.assemble(
                SettingsReader.read(Configs.parse(given, new StringSerializer(), new StringSerializer())),
                List.of(),
                new ProducerCore.Environment(Clock.system(), none, () -> {}, callbacks, Runnable::run, new Random(1)),
                ProducerListener.NONE,
                clusterId -> {});
    }
}
