package dev.waybill.internal.net.sasl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.URIParameter;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JaasTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.Module required;",
                "a.Outer$Module SUFFICIENT user_name=alice useKeyTab=true ;",
                "a.Module optional\n  username = \"a b\"\r\n\tpassword='p;=\"//x';  ",
                "a.Module requisite password=\"back\\\\slash \\\"quoted\\\" \\n pässwörd ✓\" empty=\"\";",
                "/* why */ a.Module required // comment\n \"odd.key\"=v-1.2;"
            })
    void readsWhatKafkaReads(String text) {
        AppConfigurationEntry expected = JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(text)))
                .configurationEntries()
                .get(0);

        AppConfigurationEntry entry = Jaas.of(new Password(text)).entries().get(0);

        assertThat(entry.getLoginModuleName()).isEqualTo(expected.getLoginModuleName());
        assertThat(entry.getControlFlag()).isEqualTo(expected.getControlFlag());
        assertThat(entry.getOptions()).isEqualTo(expected.getOptions());
    }

    @Test
    void withoutTheSettingTheJvmsEntryIsUsed(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("jaas.conf"), "KafkaClient { a.Module required user=bob; };");
        Configuration.setConfiguration(Configuration.getInstance("JavaLoginConfig", new URIParameter(file.toUri())));
        try {
            assertThat(Jaas.of(null).option("user")).isEqualTo("bob");
        } finally {
            Configuration.setConfiguration(null);
        }
    }

    @Test
    void anUnquotedNumberIsKeptAsWritten() {
        assertThat(Jaas.of(new Password("a.Module required password=007;")).option("password"))
                .isEqualTo("007");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "hunter2",
                "a.Module hunter2;",
                "a.Module required password=\"hunter2\"",
                "a.Module required password=\"hunter2;",
                "a.Module required password=my hunter2;",
                "a.Module required password=\"my\"hunter2\";",
                "a.Module required password=;hunter2;",
                "a.Module required password=my;hunter2;",
                "a.Module required; b.Module required password=hunter2;"
            })
    void aComplaintRepeatsNoWordOfTheText(String text) {
        assertThatThrownBy(() -> Jaas.of(new Password(text)))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("sasl.jaas.config is malformed")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(strings = {"JndiLoginModule", "LdapLoginModule"})
    void modulesThatCanLoadRemoteCodeAreRefused(String module) {
        assertThatThrownBy(() -> Jaas.of(new Password("com.sun.security.auth.module." + module + " required;")))
                .hasMessageContaining(module + " is not allowed");
    }

    @Test
    void anAllowListExcludesAllElse() {
        System.setProperty("org.apache.kafka.allowed.login.modules", "a.Module, b.Module");
        try {
            assertThat(Jaas.of(new Password("b.Module required;")).entries()).hasSize(1);
            assertThatThrownBy(() -> Jaas.of(new Password("c.Module required;")))
                    .hasMessageContaining("org.apache.kafka.allowed.login.modules");
        } finally {
            System.clearProperty("org.apache.kafka.allowed.login.modules");
        }
    }
}
