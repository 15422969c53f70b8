package dev.waybill.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One proxied broker, driven by Kafka's own producer. */
@Timeout(180)
class SandboxTest {
    private static final String PASSWORD = "p,ss=w[o]rd";

    private static Sandbox kafka;

    /** Both the topic and the client id. */
    private String name;

    private Traffic produces;

    @BeforeAll
    static void start() {
        kafka = Sandbox.builder()
                .proxied()
                .feature("transaction.version", 1)
                .listener("login", SecurityProtocol.SASL_PLAINTEXT)
                .setting("listener.name.login.sasl.enabled.mechanisms", "SCRAM-SHA-512")
                .setting(
                        "listener.name.login.scram-sha-512.sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required;")
                .scramUser("alice", PASSWORD)
                .start();
    }

    @AfterAll
    static void closingEndsTheNodeAndRemovesItsFiles() {
        kafka.close();
        assertThat(ProcessHandle.of(kafka.pid(1))).isEmpty();
        assertThat(kafka.logFile(1).getParent().getParent()).doesNotExist();
    }

    @BeforeEach
    void createTopic(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        kafka.createTopic(name, 1, 1);
        produces = kafka.proxy().client(name).api(Api.PRODUCE);
    }

    @Test
    void aDroppedReplyLeavesTheRecordWrittenAndADroppedRequestDoesNot() {
        try (Producer<String, String> producer = producer(Map.of());
                Fault seen = produces.count();
                Fault request = produces.once().dropRequest();
                Fault reply = produces.once().dropReply()) {
            assertThatThrownBy(send(producer, "request lost")::get).hasCauseInstanceOf(NetworkException.class);
            assertThatThrownBy(send(producer, "reply lost")::get).hasCauseInstanceOf(NetworkException.class);
            assertThat(send(producer, "passed")).succeedsWithin(Duration.ofMinutes(1));
            assertThat(List.of(seen.hits(), request.hits(), reply.hits())).containsExactly(3, 1, 1);
        }
        assertThat(stored()).containsExactly("reply lost", "passed");
    }

    @Test
    void onlyARequestOverTheSizeIsDropped() {
        try (Producer<String, String> producer = producer(Map.of());
                Fault limit = produces.dropRequestOver(1000)) {
            assertThatThrownBy(send(producer, "x".repeat(1000))::get).hasCauseInstanceOf(NetworkException.class);
            assertThat(send(producer, "small")).succeedsWithin(Duration.ofMinutes(1));
            assertThat(limit.hits()).isOne();
        }
        assertThat(stored()).containsExactly("small");
    }

    @Test
    void aClientSeesTheCappedVersions() {
        try (Fault cap = produces.capVersion(2);
                Producer<String, String> producer = producer(Map.of())) {
            assertThatThrownBy(send(producer, "too new")::get).hasCauseInstanceOf(UnsupportedVersionException.class);
            assertThat(cap.hits()).isPositive();
        }
    }

    @Test
    void aHeldRequestArrivesAfterItsClientHasGone() {
        try (Fault late = produces.holdRequest()) {
            Producer<String, String> producer = producer(Map.of());
            send(producer, "late");
            late.awaitHit();
            producer.close(Duration.ZERO);
            assertThat(stored()).isEmpty();

            late.releaseAndAwaitReplies();
        }
        assertThat(stored()).containsExactly("late");
    }

    @Test
    void aHalfWrittenRequestIsNeverPassedOn() {
        try (Fault stuck = produces.stopReading()) {
            Producer<String, String> producer = producer(Map.of());
            send(producer, "x".repeat(1_000_000));
            stuck.awaitHit();
            producer.close(Duration.ZERO);
            stuck.releaseAndAwaitReplies();
        }
        assertThat(stored()).isEmpty();
    }

    @Test
    void aHeldReplyKeepsOnlyItsOwnClientWaiting() {
        try (Producer<String, String> held = producer(Map.of());
                Producer<String, String> other = producer(Map.of("client.id", "other"));
                Fault silence = produces.holdReply()) {
            Future<?> waiting = send(held, "held");
            silence.awaitHit();
            assertThat(send(other, "other")).succeedsWithin(Duration.ofMinutes(1));
            assertThat(waiting).isNotDone();

            assertThat(produces.cut()).isOne();
            assertThatThrownBy(waiting::get).hasCauseInstanceOf(NetworkException.class);
        }
        assertThat(stored()).containsExactly("held", "other");
    }

    @Test
    void refusingABrokerClosesItsPortForTheTimeBeing() throws Exception {
        Fault refusal = kafka.proxy().broker(1).refuse();
        try {
            assertThatThrownBy(SandboxTest::connect).isInstanceOf(ConnectException.class);
            assertThat(stored()).as("read by the direct address").isEmpty();
        } finally {
            refusal.release();
        }
        connect();
    }

    @Test
    void aScramUserLogsInOnAnExtraListener() {
        try (Producer<String, String> producer = producer(Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers("login"),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "SCRAM-SHA-512",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=alice password=\"" + PASSWORD
                        + "\";"))) {
            send(producer, "logged in");
        }
        assertThat(stored()).containsExactly("logged in");
    }

    @Test
    void readCommittedSeesACommitAtOnceAndAnAbortNever() {
        try (Fault added = kafka.proxy()
                        .client(name)
                        .api(Api.ADD_PARTITIONS_TO_TXN)
                        .count();
                Producer<String, String> producer =
                        producer(Map.of("transactional.id", name, "enable.idempotence", true, "retries", 100))) {
            producer.initTransactions();
            producer.beginTransaction();
            send(producer, "aborted");
            producer.flush();
            producer.abortTransaction();
            producer.beginTransaction();
            send(producer, "committed");
            producer.commitTransaction();

            assertThat(kafka.readCommitted(name))
                    .map(record -> new String(record.value(), UTF_8))
                    .containsExactly("committed");
            assertThat(added.hits())
                    .as("requests that only transaction.version 1 needs")
                    .isPositive();
        }
        assertThat(stored()).containsExactly("aborted", "committed");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> kafka.createTopic(name, 1, 1)).isInstanceOf(TopicExistsException.class);
        assertThatThrownBy(() -> kafka.kill(2)).hasMessageContaining("no broker 2");
        assertThatThrownBy(() -> kafka.bootstrapServers("tls")).hasMessageContaining("no listener TLS");
        assertThatThrownBy(() -> Sandbox.builder().setting("listeners", "")).hasMessageContaining("listeners");
        assertThatThrownBy(() -> Sandbox.builder().port(port()).start())
                .hasMessageContaining(port() + " of 127.0.0.1 is in use");
        assertThatThrownBy(() ->
                        Sandbox.builder().setting("num.io.threads", "many").start())
                .hasMessageContainingAll("node 1 ended", "Invalid value many for configuration num.io.threads");
    }

    @Test
    void nodesRunOnTheClassPathThatIsGiven(@TempDir Path withoutKafka) {
        assertThatThrownBy(
                        () -> Sandbox.builder().classPath(List.of(withoutKafka)).start())
                .hasMessageContainingAll("node 1 ended", "ClassNotFoundException: kafka.");
    }

    private Producer<String, String> producer(Map<String, Object> overrides) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "client.id",
                name,
                "enable.idempotence",
                false,
                "retries",
                0));
        settings.putAll(overrides);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private Future<?> send(Producer<String, String> producer, String value) {
        return producer.send(new ProducerRecord<>(name, value));
    }

    private List<String> stored() {
        return kafka.read(name).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    private static int port() {
        return URI.create("kafka://" + kafka.address(1)).getPort();
    }

    private static void connect() throws Exception {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port()));
        }
    }
}
