package dev.waybill.agent.frameworks;

import static dev.waybill.agent.frameworks.Apps.AGENT_FLAG;
import static dev.waybill.agent.support.ChildJvm.shortRun;
import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static dev.waybill.agent.support.SharedKafka.numbers;
import static dev.waybill.agent.support.SharedKafka.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs of Kafka's own distribution. */
class ConnectIT {
    private static final String DISTRIBUTED = "org.apache.kafka.connect.cli.ConnectDistributed";
    private static final String TASK = "connector-producer-lines-0";
    private static final List<String> LINES = numbers(5000);

    @TempDir
    Path folder;

    @Test
    void aStandaloneWorkerSendsAFileOnceThroughALostAcknowledgement() throws Exception {
        var connect = new Connect(folder);
        Path worker = connect.workerFile(
                KAFKA.bootstrapServers(),
                Connect.freePort(),
                Map.of("producer.enable.idempotence", "true", "producer.waybill.stop.on.failure", "true"));
        Path source = connect.file(
                "source",
                Map.of(
                        "name",
                        "lines",
                        "connector.class",
                        "FileStreamSource",
                        "file",
                        Files.write(folder.resolve("lines.txt"), LINES).toString(),
                        "topic",
                        newTopic("standalone")));

        try (Fault lost = KAFKA.proxy().client(TASK).api(Api.PRODUCE).once().dropReply();
                var jvm = Connect.start("standalone", shortRun(AGENT_FLAG), Connect.STANDALONE, worker, source)) {
            jvm.awaitThat(() -> values("standalone").size() >= LINES.size());

            assertThat(lost.hits()).isOne();
            assertThat(values("standalone")).isEqualTo(LINES);
            assertAllTakenOver(jvm, TASK);
        }
    }

    @Test
    void anExactlyOnceWorkerSendsAFileOnceThoughKilledInATransaction() throws Exception {
        int port = Connect.freePort();
        Path worker = new Connect(folder).workerFile(KAFKA.bootstrapServers(), port, exactlyOnceWorker());
        Path file = Files.write(folder.resolve("lines.txt"), LINES.subList(0, 3000));
        String topic = newTopic("exactly-once");

        try (var jvm = Connect.start("exactly-once-1", shortRun(AGENT_FLAG), DISTRIBUTED, worker)) {
            jvm.awaitThat(() -> addFileSource(port, file, topic));
            jvm.awaitThat(() -> values(topic).size() >= 3000);
            try (Fault commit = KAFKA.proxy().client(TASK).api(Api.END_TXN).dropRequest()) {
                Files.write(file, LINES.subList(3000, LINES.size()), StandardOpenOption.APPEND);
                commit.awaitHit();
                jvm.kill();
            }
            assertAllTakenOver(jvm, TASK);
        }
        try (var jvm = Connect.start("exactly-once-2", shortRun(AGENT_FLAG), DISTRIBUTED, worker)) {
            jvm.awaitThat(() -> values(topic).size() >= LINES.size());

            assertThat(values(topic)).isEqualTo(LINES);
            assertThat(KAFKA.read(topic)).as("with those aborted").hasSizeGreaterThan(LINES.size());
            assertAllTakenOver(jvm, TASK);
        }
    }

    @Test
    void mirrorMakerCopiesATopicToAnotherCluster() throws Exception {
        String topic = newTopic("mirrored");
        Map<String, Object> toSource = Map.of("bootstrap.servers", KAFKA.bootstrapServers());
        try (var producer = new KafkaProducer<>(toSource, new StringSerializer(), new StringSerializer())) {
            LINES.forEach(line -> producer.send(new ProducerRecord<>(topic, line)));
        }
        try (Sandbox target = Sandbox.builder().start()) {
            target.createTopic("a.mirrored", 1, 1);
            Path settings = new Connect(folder).file("mm2", mirrorMaker(topic, target));

            try (var jvm = Connect.start(
                    "mirror-maker", shortRun(AGENT_FLAG), "org.apache.kafka.connect.mirror.MirrorMaker", settings)) {
                jvm.awaitThat(() -> target.read("a.mirrored").size() >= LINES.size());

                assertThat(target.read("a.mirrored"))
                        .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                        .isEqualTo(LINES);
                assertAllTakenOver(jvm, "connector-producer-MirrorSourceConnector-0");
            }
        }
    }

    @Test
    void thePerformanceToolSendsEveryRecord() throws Exception {
        String arguments = "--topic " + newTopic("perf") + " --bootstrap-server " + KAFKA.bootstrapServers()
                + " --num-records 5000 --throughput -1 --payload-monotonic --print-metrics";

        ChildJvm jvm = Connect.start(
                        "perf-test", shortRun(AGENT_FLAG), "org.apache.kafka.tools.ProducerPerformance", (Object[])
                                arguments.split(" "))
                .finish();

        assertThat(values("perf")).isEqualTo(LINES);
        assertThat(jvm.output())
                .contains("5000 records sent")
                .containsPattern("producer-metrics:record-send-total:.* 5000");
        assertAllTakenOver(jvm, "perf-producer-client");
    }

    private static void assertAllTakenOver(ChildJvm jvm, String clientId) {
        assertThat(jvm.agentLog())
                .allMatch(line -> line.startsWith("INFO Took over"))
                .anyMatch(line -> line.contains(clientId + "'"));
    }

    private static Map<String, String> exactlyOnceWorker() {
        var settings = new HashMap<>(smallInternalTopics());
        settings.put("group.id", "workers");
        settings.put("exactly.once.source.support", "enabled");
        // So that the worker which follows a killed one soon gets its tasks.
        settings.put("session.timeout.ms", "6000");
        settings.put("scheduled.rebalance.max.delay.ms", "0");
        settings.put("producer.transaction.timeout.ms", "15000");
        for (String store : List.of("config", "offset", "status")) {
            settings.put(store + ".storage.topic", "connect-" + store);
        }
        return settings;
    }

    private static Map<String, String> mirrorMaker(String topic, Sandbox target) {
        var settings = new HashMap<>(smallInternalTopics());
        settings.put("clusters", "a, b");
        settings.put("a.bootstrap.servers", KAFKA.bootstrapServers());
        settings.put("b.bootstrap.servers", target.bootstrapServers());
        settings.put("a->b.enabled", "true");
        settings.put("a->b.topics", topic);
        settings.put("b->a.emit.heartbeats.enabled", "false");
        settings.put("plugin.discovery", "service_load");
        settings.put("replication.factor", "1");
        for (String own : List.of("checkpoints", "heartbeats", "offset-syncs")) {
            settings.put(own + ".topic.replication.factor", "1");
        }
        return settings;
    }

    private static Map<String, String> smallInternalTopics() {
        return Map.of(
                "config.storage.replication.factor", "1",
                "offset.storage.replication.factor", "1",
                "status.storage.replication.factor", "1",
                "offset.storage.partitions", "1",
                "status.storage.partitions", "1");
    }

    /** Returns false while the worker is still starting. */
    private static boolean addFileSource(int port, Path file, String topic) throws InterruptedException {
        String body = """
                {"connector.class": "FileStreamSource", "file": "%s", "topic": "%s", "exactly.once.support": "required"}
                """.formatted(file, topic);
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/connectors/lines/config"))
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            return HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    < 300;
        } catch (IOException notListeningYet) {
            return false;
        }
    }
}
