package dev.waybill.acceptance.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.SpoolingProcesses;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.internal.spool.SpoolFolder;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The spool's owner is a real process, which is ended with {@code kill -9}. */
@Tag("slow")
class SpoolCrashTest extends OnKafka {
    /** It looks for producers to forget more often than brokers do, and has a broker's usual idea of which. */
    private static final Sandbox KAFKA = Sandbox.builder()
            .proxied()
            .setting("producer.id.expiration.check.interval.ms", "200")
            .setting("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .setting("allow.everyone.if.no.acl.found", "true")
            .start();

    private static final Duration NOW = Duration.ZERO;
    private static final Duration TWO_DAYS = Duration.ofDays(2);
    private static final String NO_NEW_TOPICS = "waybill.create.topics=false";

    private SpoolingProcesses service;

    SpoolCrashTest() {
        super(KAFKA);
    }

    @BeforeEach
    void prepare(@TempDir Path folder) throws IOException {
        service = closeLater(new SpoolingProcesses(folder, settings()));
    }

    @AfterAll
    static void stopKafka() {
        KAFKA.close();
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void killsUnderLoadAndDuringStartUpLoseAndRepeatNothing() throws Exception {
        createTopic(3);
        Random random = new Random(1);
        for (int round = 0; round < 8; round++) {
            // Every other run leaves a backlog without partitions, which gives the next starts more to do.
            service.start(round % 2 == 0 ? "client.id=" + name : WithSpool.NO_KAFKA);
            service.stream(name, 100);
            service.awaitOutput("accepted " + 10 * random.nextInt(1_000, 6_000) + "\n");
            service.kill();

            service.start();
            service.stream(name, 100);
            // When the kill comes is part of the schedule, not a wait for something to happen.
            Thread.sleep(random.nextInt(2_000));
            service.kill();

            try (var firstRequest = produces().holdReply()) {
                service.start();
                service.stream(name, 100);
                firstRequest.awaitHit();
                service.kill();
            }
        }

        service.start();

        assertThat(service.drain()).isZero();
        assertThat(service.reconcile(kafka, name)).isGreaterThan(80_000);
    }

    @Test
    void aKillAfterALostAcknowledgementRepeatsNothing() throws IOException {
        createTopic(1);
        dieWithoutTheAcknowledgement(NOW);

        assertThat(restartAndDrain()).isZero();

        assertThat(service.reconcile(kafka, name)).isEqualTo(30);
    }

    @Test
    void norDoesItOnceTheBrokerHasForgottenTheProducer() throws IOException {
        createTopic(1, "retention.ms=-1");
        dieWithoutTheAcknowledgement(TWO_DAYS);
        await().until(() -> producersKnown().isEmpty());

        assertThat(restartAndDrain()).isZero();

        assertThat(service.reconcile(kafka, name)).isEqualTo(30);
    }

    @Test
    void withoutReadRightsAProducerThatIsRememberedRepeatsNothing() throws IOException {
        createTopic(1);
        dieWithoutTheAcknowledgement(NOW);

        assertThat(restartAndDrainWithoutRead()).isZero();

        assertThat(service.reconcile(kafka, name)).isEqualTo(30);
    }

    @Test
    void withoutReadRightsAForgottenProducerSendsAgainAndSaysExactlyHowMuch() throws IOException {
        createTopic(1, "retention.ms=-1");
        dieWithoutTheAcknowledgement(TWO_DAYS);
        List<String> inDoubt = stored();
        await().until(() -> producersKnown().isEmpty());

        long reported = restartAndDrainWithoutRead();

        assertThat(reported).isEqualTo(inDoubt.size());
        assertThat(service.output()).contains("possibly duplicated", "Read");
        List<String> stored = stored();
        assertThat(stored.subList(inDoubt.size(), stored.size()))
                .startsWith(inDoubt.toArray(String[]::new))
                .hasSize(30)
                .doesNotHaveDuplicates();
    }

    @Test
    void itStartsAndAcceptsWithoutDnsAndDeliversWhenTheNameAppears() throws IOException {
        createTopic(3);
        String servers = "bootstrap.servers=" + kafka.bootstrapServers().replaceFirst(".*:", "kafka.test:");
        for (int run = 0; run < 2; run++) {
            service.start(servers);
            service.send(name, 100, NOW);
            if (run == 0) {
                service.kill();
            }
        }
        service.awaitOutput("kafka.test");
        assertThat(stored()).isEmpty();

        service.resolve("kafka.test");

        assertThat(service.drain()).isZero();
        assertThat(service.reconcile(kafka, name)).isEqualTo(200);
    }

    @Test
    void aMissingTopicHoldsBackOnlyItselfAcrossAKill() throws IOException {
        String healthy = Topics.create(kafka, 3);
        service.start(NO_NEW_TOPICS);
        service.send(name, 100, NOW);
        service.send(healthy, 100, NOW);
        service.kill();
        service.start(NO_NEW_TOPICS);
        service.send(healthy, 100, NOW);
        await().until(() -> kafka.read(healthy).size() == 200);

        createTopic(3);

        assertThat(service.drain()).isZero();
        assertThat(service.reconcile(kafka, name, healthy)).isEqualTo(300);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRecreatedTopicGetsWhatTheOldOneNeverAcknowledged(boolean old) throws IOException {
        createTopic(1, "retention.ms=-1");
        service.start(NO_NEW_TOPICS);
        service.send(name, 500, old ? TWO_DAYS : NOW);
        service.drain();
        try (var silence = produces().holdReply()) {
            service.send(name, 10, old ? TWO_DAYS : NOW);
            silence.awaitHit();
            service.send(name, 10, NOW);
            service.kill();
        }
        List<String> acknowledged = stored().subList(0, 500);
        resultOf(kafka.admin().deleteTopics(List.of(name)).all());
        await().ignoreExceptions().untilAsserted(() -> createTopic(1, "retention.ms=-1"));

        restartAndDrain();

        assertThat(stored())
                .doesNotContainAnyElementsOf(acknowledged)
                .extracting(value -> value.replace(".", "").strip())
                .containsExactlyElementsOf(Stream.concat(
                                IntStream.range(500, 520).mapToObj(number -> "0 " + number),
                                IntStream.range(0, 10).mapToObj(number -> "1 " + number))
                        .toList());
    }

    @Test
    void recordsForPartitionsThatARecreatedTopicLacksWaitForThem() throws IOException {
        createTopic(6);
        service.start(NO_NEW_TOPICS);
        try (var outage = produces().dropRequest()) {
            service.send(name, 1, NOW);
            outage.awaitHit();
            service.send(name, 99, NOW);
            service.kill();
        }
        resultOf(kafka.admin().deleteTopics(List.of(name)).all());
        await().ignoreExceptions().untilAsserted(() -> createTopic(2));

        service.start(NO_NEW_TOPICS);
        await().until(() -> !stored().isEmpty());
        assertThat(SpoolFolder.status(service.spool()).spool().records()).isPositive();
        resultOf(kafka.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(6)))
                .all());
        service.drain();

        assertThat(service.reconcile(kafka, name)).isEqualTo(100);
    }

    @Test
    void aSpoolThatWasFullWhenItsOwnerWasKilledDrainsAndAcceptsAgain() throws IOException {
        createTopic(3);
        String limit = "waybill.spool.max.bytes=" + (2 << 20);
        service.start(limit, WithSpool.NO_KAFKA, "max.block.ms=200");
        service.stream(name, 100);
        service.awaitOutput("NOT_WRITTEN\n");
        service.kill();
        long waiting = SpoolFolder.status(service.spool()).spool().records();

        service.start(limit);
        service.send(name, 100, NOW);

        assertThat(service.drain()).isZero();
        assertThat(service.reconcile(kafka, name)).isEqualTo(waiting + 100).isGreaterThan(10_000);
    }

    /** Leaves 20 accepted records, of which Kafka has stored the first batch, and the spool does not know. */
    private void dieWithoutTheAcknowledgement(Duration age) throws IOException {
        try (var silence = produces().holdReply()) {
            service.start();
            service.send(name, 10, age);
            silence.awaitHit();
            await().until(() -> !stored().isEmpty());
            service.send(name, 10, age);
            service.kill();
        }
    }

    /** Sends 10 more, and returns how many records are reported as possibly duplicated. */
    private long restartAndDrain() throws IOException {
        service.start(NO_NEW_TOPICS);
        service.send(name, 10, NOW);
        return service.drain();
    }

    private long restartAndDrainWithoutRead() throws IOException {
        var writeOnly = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL),
                new AccessControlEntry("User:*", "*", AclOperation.WRITE, AclPermissionType.ALLOW));
        resultOf(kafka.admin().createAcls(List.of(writeOnly)).all());
        await().until(() -> !canRead());
        long reported = restartAndDrain();
        resultOf(kafka.admin().deleteAcls(List.of(writeOnly.toFilter())).all());
        await().until(this::canRead);
        return reported;
    }

    private boolean canRead() {
        try {
            return !stored().isEmpty();
        } catch (TopicAuthorizationException refused) {
            return false;
        }
    }

    private List<ProducerState> producersKnown() {
        TopicPartition partition = new TopicPartition(name, 0);
        return resultOf(kafka.admin().describeProducers(List.of(partition)).partitionResult(partition))
                .activeProducers();
    }
}
