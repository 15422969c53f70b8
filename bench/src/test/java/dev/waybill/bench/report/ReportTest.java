package dev.waybill.bench.report;

import static dev.waybill.bench.score.Figure.CPU;
import static dev.waybill.bench.score.Figure.RATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.bench.plan.Workloads;
import dev.waybill.bench.score.Scores;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ReportTest {
    private final Scores scores = new Scores();
    private final Result result = new Result(Workloads.named("one-thread").get(0), scores);

    @BeforeEach
    void measure() {
        scores.add("waybill", Map.of(RATE, 2e6, CPU, 300.0));
        scores.add("waybill", Map.of(RATE, 4e6, CPU, 300.0));
        scores.add("kafka-tuned", Map.of(RATE, 2e6, CPU, 600.0));
        scores.add("librdkafka", Map.of(RATE, 1e6, CPU, 500.0));
    }

    @Test
    void eachTargetIsMetMissedOrNotMeasured() {
        assertThat(unpadded(Markdown.targets(List.of(result))))
                .contains("| Rate ≥ 1.4× best peer | 1.50× (3.00M against 2.00M records/s for kafka-tuned) | met |")
                .contains("| CPU ≤ 0.5× best peer | 0.60× (300 against 500 ns/record for librdkafka) | **missed** |")
                .contains("| Allocation ≤ 0.45× best peer | – | not measured |");
    }

    @Test
    void detailsShowSpreadsRatiosAndSettings() {
        assertThat(unpadded(Markdown.details(result)))
                .contains("| waybill | 3.00M (2.00M–4.00M) | 300 | – | – |")
                .contains("| waybill ÷ best peer | 1.50× | 0.60× | – | – |")
                .contains("kafka-tuned: `batch.size=");
    }

    @Test
    void barsAreProportionalToMedians() throws Exception {
        NodeList shapes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(List.of(result)))))
                .getElementsByTagName("rect");

        assertThat(IntStream.range(1, shapes.getLength())
                        .mapToObj(i -> ((Element) shapes.item(i)).getAttribute("width")))
                .containsExactly("210.0", "140.0", "70.0", "140.0", "280.0", "233.3");
    }

    private static String unpadded(String table) {
        return table.replaceAll(" +", " ");
    }
}
