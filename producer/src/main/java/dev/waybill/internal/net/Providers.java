package dev.waybill.internal.net;

import static org.apache.kafka.clients.producer.ProducerConfig.SECURITY_PROVIDERS_CONFIG;

import dev.waybill.internal.net.channel.Extensions;
import java.util.List;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.auth.SecurityProviderCreator;

/** Installs the {@code security.providers}: for the whole JVM, ahead of its own and in the order given. */
final class Providers {
    private Providers() {}

    static void install(AbstractConfig config) {
        String names = config.getString(SECURITY_PROVIDERS_CONFIG);
        if (names == null) {
            return;
        }
        int position = 1;
        for (Object name : (List<?>) ConfigDef.parseType(SECURITY_PROVIDERS_CONFIG, names, ConfigDef.Type.LIST)) {
            Class<?> named = (Class<?>) ConfigDef.parseType(SECURITY_PROVIDERS_CONFIG, name, ConfigDef.Type.CLASS);
            SecurityProviderCreator creator =
                    Extensions.create(named, SECURITY_PROVIDERS_CONFIG, SecurityProviderCreator.class);
            creator.configure(Extensions.settings(config));
            java.security.Security.insertProviderAt(creator.getProvider(), position++);
        }
    }
}
