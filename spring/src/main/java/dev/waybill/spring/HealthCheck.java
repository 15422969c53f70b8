package dev.waybill.spring;

import dev.waybill.delivery.Health;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Judges the open producers for Actuator, in terms that Boot 3 and Boot 4 share. It never blocks. */
final class HealthCheck {
    /** Whether the indicator is wanted, by Actuator's rule for its own. */
    static final String ENABLED = "${management.health.waybill.enabled:${management.health.defaults.enabled:true}}";

    static final String STALL_LIMIT = "management.health.waybill.stall-limit";

    /** Longer than a leader election, which is no outage. */
    private static final Duration DEFAULT_STALL_LIMIT = Duration.ofSeconds(15);

    private static final int STALLS_SHOWN = 10;

    /** The {@link Health.Stall#partition} of a spool that takes no records. */
    private static final int THE_SPOOL = -2;

    /** A status code of Actuator's, and the details that go with it. */
    record Result(String status, Map<String, Object> details) {}

    private final OpenProducers producers;
    private final Duration stallLimit;

    HealthCheck(OpenProducers producers, Environment environment) {
        this.producers = producers;
        this.stallLimit =
                Binder.get(environment).bind(STALL_LIMIT, Duration.class).orElse(DEFAULT_STALL_LIMIT);
    }

    Result run() {
        Map<String, Health> all = producers.health();
        if (all.isEmpty()) {
            return new Result("UNKNOWN", Map.of("reason", "No producer is open. Spring opens one at the first send"));
        }
        var details = new LinkedHashMap<String, Object>();
        all.forEach((id, health) -> details.put(id, describe(health)));
        return new Result(all.values().stream().anyMatch(this::isDown) ? "DOWN" : "UP", details);
    }

    /** With a spool, waiting for Kafka harms no record for as long as new ones are taken. */
    private boolean isDown(Health health) {
        boolean absorbed = health.spool().filter(spool -> !spool.full()).isPresent();
        return health.stalls().stream()
                .filter(stall -> !absorbed || stall.partition() == THE_SPOOL)
                .anyMatch(stall -> stall.waited().compareTo(stallLimit) >= 0);
    }

    private static Map<String, Object> describe(Health health) {
        var details = new LinkedHashMap<String, Object>();
        details.put("bufferedRecords", health.bufferedRecords());
        details.put("bufferedBytes", health.bufferedBytes());
        details.put("stallCount", health.stalls().size());
        details.put("stalls", longest(health.stalls()));
        health.spool().ifPresent(spool -> {
            details.put("spooledRecords", spool.records());
            details.put("spoolBytes", spool.diskBytes());
            details.put("spoolFull", spool.full());
        });
        return details;
    }

    private static List<String> longest(List<Health.Stall> stalls) {
        return stalls.stream()
                .sorted(Comparator.comparing(Health.Stall::waited).reversed())
                .limit(STALLS_SHOWN)
                .map(stall -> subject(stall) + " for " + stall.waited().toSeconds() + " s: " + stall.reason())
                .toList();
    }

    private static String subject(Health.Stall stall) {
        if (stall.topic().isEmpty()) {
            return stall.partition() == THE_SPOOL ? "the spool" : "the cluster";
        }
        return stall.partition() < 0 ? stall.topic() : stall.topic() + "-" + stall.partition();
    }
}
