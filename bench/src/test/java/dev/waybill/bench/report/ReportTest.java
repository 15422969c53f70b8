package dev.waybill.bench.report;

import static dev.waybill.bench.score.Figure.CPU;
import static dev.waybill.bench.score.Figure.RATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.plan.Workloads;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ReportTest {
    private final Scores scores = new Scores();
    private final List<Workload> workloads =
            List.of(Workloads.named("one-thread").get(0), Workloads.named("tls").get(0));
    private final Result result = new Result(workloads.get(0), "A small machine.", scores);

    @TempDir
    Path folder;

    @BeforeEach
    void measure() {
        scores.add("waybill", Map.of(RATE, 4e6, CPU, 250.0));
        scores.add("waybill", Map.of(RATE, 2e6, CPU, 250.0));
        scores.add("waybill", Map.of(RATE, 6e6, CPU, 250.0));
        scores.add("kafka-tuned", Map.of(RATE, 2e6, CPU, 600.0));
        scores.add("librdkafka", Map.of(RATE, 1e6, CPU, 500.0));
    }

    @Test
    void eachTargetIsMetMissedOrNotMeasured() {
        assertThat(unpadded(Markdown.targets(Row.of(workloads, List.of(result)))))
                .contains(
                        "| Rate ≥ 1.7× best peer | 2.00× (2.00–2.00): 4.00M against 2.00M records/s for kafka-tuned | met |")
                .contains("| 0.50× (0.50–0.50): 250 against 500 ns/record for librdkafka | **missed** |")
                .contains("| Allocation ≤ 0.45× best peer | – | not measured |")
                .contains("| TLS | Rate ≥ 1.2× best peer | – | not measured |");
    }

    @Test
    void detailsShowSpreadsAndSettings() {
        assertThat(unpadded(Markdown.details(result)))
                .contains("| waybill | 4.00M (2.00M–6.00M) | 250 | – | – |")
                .contains("kafka-tuned: `batch.size=");
    }

    @Test
    void twiceAndHalfAreEqualBarsOnEitherSideOfOne() throws Exception {
        NodeList shapes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(Row.of(workloads, List.of(result))))))
                .getElementsByTagName("rect");

        assertThat(IntStream.range(1, shapes.getLength())
                        .mapToObj(i -> (Element) shapes.item(i))
                        .map(bar -> bar.getAttribute("x") + "+" + bar.getAttribute("width")))
                .containsExactly("800.0+70.0", "730.0+70.0");
    }

    @Test
    void savedResultsGiveTheSameReport() throws IOException {
        SavedResults saved = new SavedResults(folder);
        saved.save(result);

        assertThat(saved.load(workloads)).map(Markdown::details).containsExactly(Markdown.details(result));
        saved.delete(result.workload());
        assertThat(saved.load(workloads)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "[]", "{\"format\": \"waybill-bench/2\"}", "{\"format\": \"waybill-bench/1\"}"})
    void aFileThatIsNoResultIsNamed(String content) throws IOException {
        Files.writeString(folder.resolve("tls.json"), content);

        assertThatIOException()
                .isThrownBy(() -> new SavedResults(folder).load(workloads))
                .withMessageContaining("tls.json");
    }

    @Test
    void publishingReplacesOnlyTheResultsOfThePage() throws IOException {
        Path page = Files.copy(Path.of("../docs/performance.md"), folder.resolve("performance.md"));
        String before = Files.readString(page);
        String rest = before.substring(before.indexOf("<!-- to here -->"));
        Report report = new Report(workloads, List.of(result));

        report.publishIn(page);
        report.publishIn(page);

        String after = Files.readString(page);
        assertThat(after).startsWith("# Performance").endsWith(rest);
        assertThat(after.substring(0, after.length() - rest.length()))
                .containsOnlyOnce("A small machine.")
                .containsOnlyOnce("| Verdict")
                .containsOnlyOnce("(performance.svg)");
        assertThat(folder.resolve("performance.svg")).content().contains("One thread");
    }

    private static String unpadded(String table) {
        return table.replaceAll(" +", " ");
    }
}
