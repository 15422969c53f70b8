package dev.waybill.acceptance.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.support.OnKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dashboard and the alert rules in monitoring/ ask only for what a producer gives. */
class DashboardTest extends OnKafka {
    private static final String SERIES = "kafka_producer_\\w+";

    @ParameterizedTest
    @ValueSource(strings = {"dashboard.json", "alerts.yml"})
    void everySeriesExistsWithTheTypeAndLabelsThatItsQueryNeeds(String file, @TempDir Path spool) throws IOException {
        createTopic(1);
        var producer = connectedProducer("waybill.spool.dir=" + spool);
        producer.drain(PATIENCE);
        String text = Files.readString(Path.of("..", "monitoring", file));

        await().untilAsserted(() -> {
            List<Scrape.Series> scraped = Scrape.of(producer).series();
            assertThat(names(scraped, series -> series.labels().contains("client_id=")))
                    .containsAll(named(text, ""));
            assertThat(names(scraped, series -> series.type().equals("counter")))
                    .containsAll(named(text, "(?:rate|increase)\\("));
            assertThat(names(scraped, series -> series.labels().contains("topic=")))
                    .containsAll(named(text, "by \\(topic\\) \\("));
        });
        assertThat(named(text, "")).hasSizeGreaterThan(10);
        assertThat(Scrape.of(producer).value("kafka_producer_spool_delivered_total"))
                .isOne();
    }

    /** The series that the text names just after this pattern. */
    private static List<String> named(String text, String after) {
        return Pattern.compile(after + "(" + SERIES + ")")
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<String> names(List<Scrape.Series> all, Predicate<Scrape.Series> chosen) {
        return all.stream().filter(chosen).map(Scrape.Series::name).toList();
    }
}
