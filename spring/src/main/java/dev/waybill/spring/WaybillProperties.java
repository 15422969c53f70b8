package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.IgnoreErrorsBindHandler;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.ProducerFactory;

/** The application's {@code waybill.*} properties, which are the producer's settings of the same names. */
record WaybillProperties(Map<String, String> settings) {
    static final String SPOOL_DIR = "waybill.spool.dir";

    static final Set<String> KEYS = Set.of(
            "waybill.stop.on.failure",
            "waybill.min.copies",
            "waybill.create.topics",
            "waybill.max.connections.per.broker",
            SPOOL_DIR,
            "waybill.spool.max.bytes",
            "waybill.spool.listener");

    private static final Logger LOG = LoggerFactory.getLogger(WaybillAutoConfiguration.class);

    /**
     * An unknown name is only warned about: it may be a variable such as Kubernetes' {@code WAYBILL_SERVICE_HOST}. Nor
     * does a variable named just {@code WAYBILL} stop the start, though it cannot be bound as a map.
     */
    static WaybillProperties of(Environment environment) {
        var settings = new HashMap<String, String>();
        Binder.get(environment)
                .bind("waybill", Bindable.mapOf(String.class, String.class), new IgnoreErrorsBindHandler())
                .orElse(Map.of())
                .forEach((name, value) -> {
                    String key = "waybill." + name.replace('-', '.');
                    if (KEYS.contains(key)) {
                        settings.put(key, value);
                    } else if (!key.equals("waybill.enabled")) {
                        LOG.warn("waybill.{} has no effect. Waybill's settings are {}", name, new TreeSet<>(KEYS));
                    }
                });
        return new WaybillProperties(Map.copyOf(settings));
    }

    /**
     * What the factory sets itself is more specific, and stays. A spool has one owner, so every factory but Boot's gets
     * a folder of its own name inside the application's.
     */
    void applyTo(ProducerFactory<?, ?> factory, String name) {
        var additions = new HashMap<String, Object>(settings);
        String spool = settings.getOrDefault(SPOOL_DIR, "");
        if (!spool.isBlank() && !name.equals(ProducerFactoryReplacer.BOOTS_FACTORY)) {
            additions.put(
                    SPOOL_DIR,
                    Path.of(spool.strip(), URLEncoder.encode(name, UTF_8)).toString());
        }
        additions.keySet().removeAll(factory.getConfigurationProperties().keySet());
        factory.updateConfigs(additions);
    }
}
