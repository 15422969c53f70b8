package dev.waybill.schema.internal.registry;

import dev.waybill.schema.SchemaException;
import java.net.http.HttpClient;
import java.util.Map;
import javax.net.ssl.SSLParameters;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Applies {@code schema.registry.ssl.*}, which Kafka's own code reads as it would {@code ssl.*}. */
final class Tls {
    private Tls() {}

    static boolean isProperty(String name) {
        return name.startsWith("ssl.")
                && !name.equals(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG)
                && new ConfigDef().withClientSslSupport().names().contains(name);
    }

    static void apply(Map<String, String> properties, HttpClient.Builder client) throws SchemaException {
        String hostCheck = SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG;
        if (!properties.getOrDefault(hostCheck, "https").strip().equalsIgnoreCase("https")) {
            throw Settings.wrong(Settings.PREFIX + hostCheck + " can only be https: the registry's name is always"
                    + " checked, so use a name that its certificate holds");
        }
        try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
            factory.configure(new ConfigDef().withClientSslSupport().parse(properties));
            // The engine carries the enabled protocols and cipher suites.
            SSLParameters parameters =
                    factory.createClientSslEngine("registry", 443, "https").getSSLParameters();
            client.sslContext(factory.sslContext()).sslParameters(parameters);
        } catch (RuntimeException e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
            throw Settings.wrong("cannot use " + Settings.PREFIX + "ssl.*: " + e.getMessage() + cause);
        }
    }
}
