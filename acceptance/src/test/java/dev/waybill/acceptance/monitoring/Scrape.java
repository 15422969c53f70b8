package dev.waybill.acceptance.monitoring;

import io.micrometer.core.instrument.binder.kafka.KafkaClientMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;

/** What Prometheus gets from an application that binds a producer to Micrometer. */
record Scrape(List<Series> series) {
    private static final Pattern SAMPLE = Pattern.compile("(\\w+)\\{(.*)} (\\S+)");

    record Series(String name, String type, String labels, double value) {}

    static Scrape of(Producer<?, ?> producer) {
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (var binder = new KafkaClientMetrics(producer)) {
            binder.bindTo(registry);
            return parse(registry.scrape());
        } finally {
            registry.close();
        }
    }

    double value(String name) {
        return series.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No series " + name))
                .value();
    }

    private static Scrape parse(String text) {
        List<Series> series = new ArrayList<>();
        String type = "untyped";
        for (String line : text.lines().toList()) {
            Matcher sample = SAMPLE.matcher(line);
            if (line.startsWith("# TYPE ")) {
                type = line.substring(line.lastIndexOf(' ') + 1);
            } else if (sample.matches()) {
                series.add(new Series(sample.group(1), type, sample.group(2), Double.parseDouble(sample.group(3))));
            }
        }
        return new Scrape(series);
    }
}
