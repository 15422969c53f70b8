package dev.waybill.acceptance.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.Krb5LoginModule;
import dev.waybill.acceptance.security.SecureCluster.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class KerberosTest extends SecurityCase {
    KerberosTest(SecureCluster cluster) {
        super(cluster);
    }

    @Test
    void aKeyTabLogsIn() throws Exception {
        assertDelivers(settings(cluster.realm.keyTabOptions(Realm.ALICE)));
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aTicketCacheIsRenewedThroughKinitAndReadAgain(@TempDir Path directory) throws Exception {
        Path cache = directory.resolve("cache");
        Path calls = Files.createFile(directory.resolve("calls"));
        Path kinit = Files.writeString(directory.resolve("kinit"), "#!/bin/sh\necho \"$@\" >> '" + calls + "'\n");
        assertThat(kinit.toFile().setExecutable(true)).isTrue();
        cluster.realm.fillTicketCache(cache);
        Map<String, Object> settings = settings("useTicketCache=true ticketCache=\"" + cache + "\"");
        settings.put("sasl.kerberos.kinit.cmd", kinit.toString());
        settings.put("sasl.kerberos.ticket.renew.window.factor", 0.0);
        settings.put("sasl.kerberos.ticket.renew.jitter", 0.0);
        settings.put("sasl.kerberos.min.time.before.relogin", 500);
        createTopic();

        try (Producer<String, String> producer = producer(settings)) {
            // By the third call, the first login has been replaced and logged out.
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readAllLines(calls).size() >= 3);
            send(producer, "renewed");
        }

        assertThat(Files.readAllLines(calls)).containsOnly("-R");
        assertThat(stored()).containsExactly("renewed");
    }

    @Test
    void aServiceThatTheKdcDoesNotKnow() throws Exception {
        Map<String, Object> settings = settings(cluster.realm.keyTabOptions(Realm.ALICE));
        settings.put("sasl.kerberos.service.name", "unheard");

        assertSendFails(settings)
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContaining("sasl.kerberos.service.name");
    }

    @Test
    void aPrincipalThatIsNotInTheKeyTab() throws Exception {
        assertConstructionFails(settings(cluster.realm.keyTabOptions("bob@EXAMPLE.COM")))
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContainingAll("GSSAPI login failed", "key table", "sasl.jaas.config");
    }

    private Map<String, Object> settings(String options) throws IOException {
        Map<String, Object> settings = cluster.settings(Listener.LOGIN, "GSSAPI", Krb5LoginModule.class, options);
        settings.put("sasl.kerberos.service.name", "kafka");
        return settings;
    }
}
