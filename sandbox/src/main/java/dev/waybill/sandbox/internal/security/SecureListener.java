package dev.waybill.sandbox.internal.security;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of both ends of a listener with TLS, SASL or both. */
public final class SecureListener {
    public static final String NAME = "SANDBOX_SECURE";

    private static final String PREFIX = "listener.name." + NAME.toLowerCase(Locale.ROOT) + ".";

    private final Map<String, String> broker = new HashMap<>();
    private final Map<String, String> client = new HashMap<>();
    private final String protocol;

    public SecureListener(boolean tls, @Nullable Login login) {
        protocol = (login == null ? "" : "SASL_") + (tls ? "SSL" : "PLAINTEXT");
        client.put("security.protocol", protocol);
        if (tls) {
            LoopbackCertificate identity = LoopbackCertificate.generate();
            broker.put(PREFIX + "ssl.keystore.type", "PEM");
            broker.put(PREFIX + "ssl.keystore.key", identity.key());
            broker.put(PREFIX + "ssl.keystore.certificate.chain", identity.certificate());
            client.put("ssl.truststore.type", "PEM");
            client.put("ssl.truststore.certificates", identity.certificate());
        }
        if (login != null) {
            broker.put(PREFIX + "sasl.enabled.mechanisms", login.mechanism());
            broker.put(PREFIX + login.mechanism().toLowerCase(Locale.ROOT) + ".sasl.jaas.config", login.brokerJaas());
            client.put("sasl.mechanism", login.mechanism());
            client.put("sasl.jaas.config", login.clientJaas());
        }
    }

    public String protocol() {
        return protocol;
    }

    public Map<String, String> brokerSettings() {
        return Map.copyOf(broker);
    }

    public Map<String, String> clientSettings() {
        return Map.copyOf(client);
    }
}
