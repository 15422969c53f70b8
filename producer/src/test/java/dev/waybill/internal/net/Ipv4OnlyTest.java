package dev.waybill.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.model.Endpoint;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A JVM fixes its IP versions when it starts, so this takes one of its own. */
class Ipv4OnlyTest {
    @Test
    void anIpv6AddressFailsItsLinkAndNotTheLoop() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.net.preferIPv4Stack=true",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
                .contains("cannot connect to broker 1 at [::1]:", "this JVM has only IPv4");
        assertThat(child.waitFor()).isZero();
    }

    static final class Child {
        private Child() {}

        public static void main(String[] unused) throws Exception {
            try (FakeBroker broker = new FakeBroker();
                    Driver driver = new Driver()) {
                Endpoint overIpv6 = new Endpoint(1, "::1", broker.endpoint().port(), null);
                System.out.println(driver.connect(overIpv6).closed().getMessage());
            }
        }
    }
}
