package dev.waybill.internal.net;

import dev.waybill.internal.net.channel.Authenticator;
import dev.waybill.internal.net.channel.Layer;
import dev.waybill.internal.net.sasl.SaslAuthenticator;
import dev.waybill.internal.net.tls.TlsLayer;
import java.util.Locale;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * What {@code security.protocol} asks for, loaded and logged in. TLS and SASL are reached only through static methods
 * that return the seam's type, so that a plaintext producer never loads their classes.
 */
record Security(String protocol, Layer layer, @Nullable Authenticator authenticator) {
    private static final String PLAINTEXT = "PLAINTEXT";

    /** Leaves nothing to release if it fails. */
    static Security load(ProducerConfig config, String clientId) {
        String protocol = config.getString("security.protocol").toUpperCase(Locale.ROOT);
        if (protocol.equals(PLAINTEXT)) {
            return new Security(protocol, Layer.NONE, null);
        }
        Providers.install(config);
        Layer layer = protocol.endsWith("SSL") ? TlsLayer.load(config) : Layer.NONE;
        try {
            return new Security(
                    protocol, layer, protocol.startsWith("SASL") ? SaslAuthenticator.load(config, clientId) : null);
        } catch (RuntimeException | Error e) {
            layer.close();
            throw e;
        }
    }

    boolean isOn() {
        return !protocol.equals(PLAINTEXT);
    }

    void close() {
        if (authenticator != null) {
            authenticator.close();
        }
        layer.close();
    }
}
