package dev.waybill.cli.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SandboxCommandTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private Pipe keyboard;
    private Run sandbox;

    @Test
    void brokersObeyOrdersAndCheckFollowsThem() throws IOException {
        keyboard = Pipe.open();
        sandbox = Run.start(Channels.newInputStream(keyboard.source()), "sandbox", "--brokers", "3", "-t", "prices");
        try {
            await().atMost(TIMEOUT).until(() -> sandbox.out().endsWith("\n"));
            String servers = sandbox.out().strip().replace("bootstrap.servers=", "");
            awaitCheck(servers, 0, "3 of 3 +2 +1 +accepted");

            order("stop 2", "broker 2 stopped");
            order("  STOP   3", "broker 3 stopped");
            awaitCheck(servers, 1, "1 of 3 +2 +0 +NOT_ENOUGH_REPLICAS");

            order("start 2", "broker 2 started");
            awaitCheck(servers, 0, "2 of 3 +2 +0 +accepted");

            order("kill 2", "broker 2 killed");
            order("kill 3", "broker 3 is already stopped");
            order("stop 9\nexplode\nstatus", "(?s)1 +127\\S+ +running.*2 +127\\S+ +stopped.*3 +127\\S+ +stopped");
            assertThat(sandbox.err()).containsPattern("error: .*9").contains("that is not an order");
        } finally {
            keyboard.sink().close();
            sandbox.signal(ExitStatus.INTERRUPTED);
        }
        assertThat(sandbox.status()).isEqualTo(ExitStatus.INTERRUPTED);
    }

    @Test
    void aTakenPortIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = String.valueOf(taken.getLocalPort());

            Run run = Run.waybill("sandbox", "--port", port);

            assertThat(run.status()).isEqualTo(ExitStatus.FAILED);
            assertThat(run.err()).contains(port);
        }
    }

    @Test
    void impossibleNumbersAreWrongUsage() {
        assertThat(Run.waybill("sandbox", "--brokers", "0").status()).isEqualTo(ExitStatus.USAGE);
        assertThat(Run.waybill("sandbox", "--port", "70000").status()).isEqualTo(ExitStatus.USAGE);
    }

    private void order(String line, String answer) throws IOException {
        keyboard.sink().write(ByteBuffer.wrap((line + "\n").getBytes(UTF_8)));
        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(sandbox.out()).containsPattern(answer));
    }

    private static void awaitCheck(String servers, int status, String row) {
        await().atMost(TIMEOUT).untilAsserted(() -> {
            Run check = Run.waybill("check", "-b", servers, "-t", "prices");
            assertThat(check.out()).containsPattern(row);
            assertThat(check.status()).isEqualTo(status);
        });
    }
}
