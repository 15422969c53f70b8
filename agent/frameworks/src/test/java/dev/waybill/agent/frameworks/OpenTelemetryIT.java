package dev.waybill.agent.frameworks;

import static dev.waybill.agent.frameworks.Apps.AGENT_FLAG;
import static dev.waybill.agent.support.SharedKafka.KAFKA;
import static dev.waybill.agent.support.SharedKafka.newTopic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.agent.support.ChildJvm;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds what OpenTelemetry's Java agent exports for Waybill against what it exports for KafkaProducer. */
class OpenTelemetryIT {
    private static final String OTEL_FLAG = "-javaagent:" + Apps.copied("opentelemetry", "opentelemetry-javaagent");

    /** Everything is exported to the console, and no cloud's metadata service is asked. */
    private static final List<String> OFFLINE = List.of(
            "-Dotel.traces.exporter=console",
            "-Dotel.metrics.exporter=console",
            "-Dotel.logs.exporter=none",
            "-Dotel.resource.providers.aws.enabled=false",
            "-Dotel.resource.providers.azure.enabled=false",
            "-Dotel.resource.providers.gcp.enabled=false",
            "-Dotel.java.enabled.resource.providers=io.opentelemetry.instrumentation.resources.OsResourceProvider");

    private static Run stock;

    @BeforeAll
    static void runKafkaProducer() throws Exception {
        stock = run("otel-stock", "KafkaProducer", OTEL_FLAG);
        assertThat(stock.metrics()).hasSizeGreaterThan(50);
        assertThat(stock.spanAttributes()).contains("messaging.destination.name");
    }

    @Test
    void withWaybillsAgentFirst() throws Exception {
        assertTakenOverAndSeen(run("otel-second", "KafkaProducer", AGENT_FLAG, OTEL_FLAG));
    }

    @Test
    void withWaybillsAgentSecond() throws Exception {
        assertTakenOverAndSeen(run("otel-first", "KafkaProducer", OTEL_FLAG, AGENT_FLAG));
    }

    @Test
    void withoutWaybillsAgentAWrappedProducerIsSeen() throws Exception {
        assertSeen(run("otel-wrapped", "WaybillProducer", OTEL_FLAG));
    }

    private static void assertTakenOverAndSeen(Run run) {
        assertThat(run.jvm().agentLog()).singleElement().asString().startsWith("INFO Took over producer 'traced'");
        assertSeen(run);
    }

    private static void assertSeen(Run run) {
        List<String> headers = KAFKA.read(run.topic()).stream()
                .map(record ->
                        new String(record.headers().lastHeader("traceparent").value(), UTF_8))
                .map(header -> header.substring("00-".length(), header.lastIndexOf('-')))
                .toList();

        assertThat(headers).hasSize(2).containsExactlyInAnyOrderElementsOf(run.spanIds());
        assertThat(stock.spanAttributes())
                .filteredOn(attribute -> !run.spanAttributes().contains(attribute))
                .as("the one attribute that OpenTelemetry takes from KafkaProducer's private metadata cache")
                .containsExactly("messaging.kafka.cluster.id");
        assertThat(run.metrics()).containsAll(stock.metrics());
    }

    private static Run run(String topic, String producerClass, String... agents) throws Exception {
        List<String> options = ChildJvm.shortRun(agents);
        options.addAll(OFFLINE);
        ChildJvm jvm = ChildJvm.start(
                topic,
                options,
                Apps.classPath("opentelemetry"),
                "dev.waybill.agent.apps.opentelemetry.Traced",
                KAFKA.bootstrapServers(),
                newTopic(topic),
                producerClass);
        return new Run(topic, jvm.finish());
    }

    private record Run(String topic, ChildJvm jvm) {
        private static final Pattern SPAN = Pattern.compile("' : (\\p{XDigit}{32}) (\\p{XDigit}{16}) PRODUCER .*");
        private static final Pattern ATTRIBUTE = Pattern.compile("(messaging\\.[\\w.]+)=");
        private static final Pattern METRIC = Pattern.compile("name=(kafka\\.producer\\.[\\w.]+), .*?, type=(\\w+)");

        /** The trace's and the span's id, as the header has them. */
        List<String> spanIds() {
            return find(SPAN, jvm.output())
                    .map(span -> span.group(1) + "-" + span.group(2))
                    .toList();
        }

        Set<String> spanAttributes() {
            return find(SPAN, jvm.output())
                    .flatMap(span -> find(ATTRIBUTE, span.group()))
                    .map(attribute -> attribute.group(1))
                    .collect(toCollection(TreeSet::new));
        }

        /** Each name, with its type. */
        Set<String> metrics() {
            return find(METRIC, jvm.output())
                    .map(metric -> metric.group(1) + " " + metric.group(2))
                    .collect(toCollection(TreeSet::new));
        }

        private static Stream<MatchResult> find(Pattern pattern, String text) {
            return pattern.matcher(text).results();
        }
    }
}
