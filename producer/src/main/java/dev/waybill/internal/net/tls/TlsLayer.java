package dev.waybill.internal.net.tls;

import static org.apache.kafka.common.config.SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.Extensions;
import dev.waybill.internal.net.channel.Layer;
import dev.waybill.internal.net.channel.Transport;
import java.io.Closeable;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.security.auth.SslEngineFactory;

/** Puts TLS on a producer's sockets, with engines from its stores or from {@code ssl.engine.factory.class}. */
public final class TlsLayer implements Layer {
    private interface Engines {
        SSLEngine create(String host, int port, String endpointIdentification);
    }

    private final Engines engines;
    private final Closeable resources;
    private final String endpointIdentification;

    private TlsLayer(AbstractConfig config, Engines engines, Closeable resources) {
        this.engines = engines;
        this.resources = resources;
        endpointIdentification = config.getString(SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG);
    }

    /** Loads the stores, or configures the user's factory. */
    public static Layer load(AbstractConfig config) {
        SslEngineFactory factory = Extensions.create(config, SSL_ENGINE_FACTORY_CLASS_CONFIG, SslEngineFactory.class);
        if (factory == null) {
            return new TlsLayer(config, new StoreEngines(config)::create, () -> {});
        }
        try {
            factory.configure(Extensions.settings(config));
        } catch (RuntimeException | Error e) {
            Extensions.close(factory);
            throw e;
        }
        return new TlsLayer(config, factory::createClientSslEngine, factory);
    }

    @Override
    public UnaryOperator<Transport> prepare(Endpoint endpoint) {
        // The name as advertised, never a reverse lookup: the certificate must match what the user asked for.
        SSLEngine engine = engines.create(endpoint.host(), endpoint.port(), endpointIdentification);
        return socket -> new TlsTransport(socket, engine, endpoint);
    }

    @Override
    public void close() {
        Extensions.close(resources);
    }
}
