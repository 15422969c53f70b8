package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.waybill.schema.SchemaException.Kind;
import dev.waybill.standin.StandInRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRegistryTest {
    private static final String SECRET = "s3cr@t/+";
    private static final String BASIC = "Basic " + Base64.getEncoder().encodeToString(("me:" + SECRET).getBytes(UTF_8));

    private StandInRegistry server;

    @BeforeEach
    void start() throws IOException {
        server = new StandInRegistry();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static SchemaRegistry registry(String url, String... properties) throws SchemaException {
        Map<String, String> all = new HashMap<>(Map.of(SchemaRegistry.URL, url, "acks", "all"));
        for (String property : properties) {
            all.put(property.substring(0, property.indexOf('=')), property.substring(property.indexOf('=') + 1));
        }
        return SchemaRegistry.of(all);
    }

    private static void assertFails(Kind kind, String words, String url, String... properties) {
        SchemaException failure = catchThrowableOfType(
                SchemaException.class, () -> registry(url, properties).check());
        assertThat(failure)
                .hasMessageContaining(words)
                .hasMessageNotContaining("s3cr")
                .hasNoCause();
        assertThat(failure.kind()).isEqualTo(kind);
    }

    private String withLogin(String userInfo) {
        return server.url().replace("//", "//" + userInfo + "@");
    }

    @Test
    void logsInWithAPassword() throws Exception {
        server.requireAuthorization(BASIC);
        server.register("s", "AVRO", "\"int\"");

        registry(server.url() + "/", "basic.auth.credentials.source=USER_INFO", "basic.auth.user.info=me:" + SECRET)
                .check();
        registry(server.url(), "schema.registry.basic.auth.user.info=me:" + SECRET)
                .check();
        assertThat(registry(withLogin("me:s3cr%40t%2F+")).describeLatest("s")).hasValue("Avro schema 1 (s, version 1)");
        assertThat(registry(withLogin("me:" + SECRET)).describeLatest("t")).isEmpty();
        assertThat(registry(withLogin("me:" + SECRET))).hasToString(server.url());
        assertFails(Kind.LOGIN_REFUSED, server.url() + " refused the login", withLogin("me:s3cr"));
        assertFails(Kind.LOGIN_REFUSED, "without a login", server.url());
    }

    @Test
    void logsInWithAToken() throws Exception {
        server.requireAuthorization("Bearer s3cr");
        registry(server.url(), "bearer.auth.token=s3cr").check();
        try (StandInRegistry issuer = new StandInRegistry()) {
            issuer.requireAuthorization(BASIC);
            issuer.answerWith(200, "{\"access_token\":\"s3cr\"}");
            String[] oauth = {
                "bearer.auth.client.secret=" + SECRET,
                "bearer.auth.credentials.source=OAUTHBEARER",
                "bearer.auth.issuer.endpoint.url=" + issuer.url() + "/token",
                "bearer.auth.client.id=me"
            };
            registry(server.url(), oauth).check();
            assertThat(issuer.requests()).containsExactly("POST /token");
            oauth[0] += "x";
            assertFails(Kind.LOGIN_REFUSED, "OAuth server", server.url(), oauth);
        }
    }

    @Test
    void saysThatItIsDownAndTriesTheNextAddress() throws Exception {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String down = "http://me:s3cr@localhost:" + reserved.getLocalPort();

            assertFails(Kind.DOWN, "is down or cannot be reached", down);
            registry(down + ", " + server.url()).check();
            assertThat(server.requests()).hasSize(1);
        }
    }

    @Test
    @Timeout(10)
    void saysThatItIsSlowEvenHalfwayThroughAnAnswer() {
        server.stall();

        assertFails(Kind.SLOW, "is slow", withLogin("me:s3cr"), "schema.registry.http.read.timeout.ms=200");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | {"message":"bad login me:s3cr"} | DOWN | bad login [hidden] | 1
            503 | busy | DOWN | HTTP 503 | 3
            403 | {} | LOGIN_REFUSED | the right to do this | 1
            409 | {"message":"a field was removed"} | SCHEMA | incompatible (HTTP 409: a field was removed) | 1
            302 | moved | CONFIGURATION | a redirect, which is not followed | 1
            404 | <html> | CONFIGURATION | /apis/ccompat/v7 | 1
            200 | <html> | CONFIGURATION | does not answer as a schema registry | 1
            """)
    void explainsAnswers(int status, String body, Kind kind, String words, int requests) {
        server.answerWith(status, body);

        assertFails(kind, words, withLogin("me:s3cr"));
        assertThat(server.requests()).hasSize(requests);
    }

    @Test
    void refusesAnEndlessAnswer() {
        server.answerWith(200, " ".repeat(17 << 20));

        assertFails(Kind.DOWN, "over 16 MiB", server.url());
    }

    @Test
    void refusesWrongPropertiesWithoutRepeatingThem() {
        String url = server.url();
        assertFails(Kind.CONFIGURATION, "must start with http", "me:s3cr@localhost");
        assertFails(Kind.CONFIGURATION, "must be like", url + "?token=s3cr");
        assertFails(Kind.CONFIGURATION, "must be like", "http://me:s3cr");
        assertFails(Kind.CONFIGURATION, "USER:PASSWORD", url, "basic.auth.user.info=s3cr");
        assertFails(Kind.CONFIGURATION, "a line break", url, "bearer.auth.token=s3cr\nx");
        assertFails(Kind.CONFIGURATION, "keep one", withLogin("me:s3cr"), "bearer.auth.token=s3cr");
        assertFails(Kind.CONFIGURATION, "basic.auth.userinfo would have no effect", url, "basic.auth.userinfo=s3cr");
        assertFails(Kind.CONFIGURATION, "not https", url, "schema.registry.ssl.keystore.password=s3cr");
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void speaksTlsBothWays(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("both.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-keystore", store.toString()));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -dname CN=localhost -storepass s3cret -J-XX:TieredStopAtLevel=1".split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        String[] tls = Stream.of("truststore", "keystore")
                .flatMap(kind -> Stream.of(kind + ".location=" + store, kind + ".password=s3cret"))
                .map(property -> "schema.registry.ssl." + property)
                .toArray(String[]::new);

        try (StandInRegistry secure = new StandInRegistry(serverNeedingACertificate(store))) {
            registry(secure.url(), tls).check();
            assertFails(Kind.CONFIGURATION, "is not trusted", secure.url());
            assertFails(Kind.CONFIGURATION, "is not trusted", secure.url().replace("localhost", "127.0.0.1"), tls);
            assertFails(Kind.CONFIGURATION, "password was incorrect", secure.url(), tls[0], tls[1] + "x");
            assertThatThrownBy(() -> registry(secure.url(), tls[0], tls[1]).check())
                    .hasMessageContaining("certificate");
            assertThat(secure.requests()).hasSize(1);
        }
    }

    private static HttpsServer serverNeedingACertificate(Path file) throws Exception {
        KeyStore store = KeyStore.getInstance(file.toFile(), "s3cret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "s3cret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        HttpsServer https = HttpsServer.create();
        https.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters needed = context.getDefaultSSLParameters();
                needed.setNeedClientAuth(true);
                parameters.setSSLParameters(needed);
            }
        });
        return https;
    }
}
