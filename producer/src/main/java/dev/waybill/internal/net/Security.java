package dev.waybill.internal.net;

import dev.waybill.internal.net.channel.Authenticator;
import dev.waybill.internal.net.channel.Layer;
import java.util.Locale;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** What {@code security.protocol} asks for, loaded and logged in. */
record Security(String protocol, Layer layer, @Nullable Authenticator authenticator) {
    static Security load(ProducerConfig config, String clientId) {
        String protocol = config.getString("security.protocol").toUpperCase(Locale.ROOT);
        if (!protocol.equals("PLAINTEXT")) {
            throw new ConfigException("security.protocol", protocol, "not supported yet");
        }
        return new Security(protocol, Layer.NONE, null);
    }

    boolean isOn() {
        return !protocol.equals("PLAINTEXT");
    }

    void close() {}
}
