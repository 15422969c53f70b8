package dev.waybill.internal.net;

import static org.apache.kafka.clients.producer.ProducerConfig.BOOTSTRAP_SERVERS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.CLIENT_DNS_LOOKUP_CONFIG;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.SettingsReader;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads {@code bootstrap.servers}. */
public final class Bootstrap {
    private static final Logger LOG = LoggerFactory.getLogger(Bootstrap.class);

    /** Kafka accepts, and ignores, a listener name in front, as in {@code SSL://host:9093}. */
    private static final Pattern SERVER = Pattern.compile("(?:[\\w.%-]*://)?\\[?(?<host>[\\w.%:-]+)]?:(?<port>\\d+)");

    private Bootstrap() {}

    /**
     * Returns the bootstrap addresses in order, with node ids -1, -2 and so on. It looks their names up on the calling
     * thread, unless {@code bootstrap.resolve.timeout.ms} is positive or there is a spool. A name that does not resolve is kept, behind
     * those that do, because it may by the time the producer bootstraps again.
     *
     * @throws ConfigException if an entry is malformed, or no name resolves
     */
    public static List<Endpoint> endpoints(ProducerConfig config) {
        return endpoints(config, InetAddress::getAllByName);
    }

    static List<Endpoint> endpoints(ProducerConfig config, Connector.Resolver resolver) {
        List<Server> servers = new ArrayList<>();
        for (String entry : config.getList(BOOTSTRAP_SERVERS_CONFIG)) {
            if (!entry.isBlank()) {
                servers.add(parse(entry.strip()));
            }
        }
        if (servers.isEmpty()) {
            throw new ConfigException("No resolvable bootstrap urls given in bootstrap.servers: it is empty");
        }
        // Read from the map, because older versions of kafka-clients do not define this key.
        boolean deferred =
                (config.values().get("bootstrap.resolve.timeout.ms") instanceof Number ms && ms.longValue() > 0)
                        || config.originals().get(SettingsReader.SPOOL_DIR) != null;
        boolean canonical =
                config.getString(CLIENT_DNS_LOOKUP_CONFIG).equals("resolve_canonical_bootstrap_servers_only");

        List<Endpoint> endpoints = new ArrayList<>();
        for (Server server : deferred ? servers : resolve(servers, resolver, canonical)) {
            endpoints.add(new Endpoint(-1 - endpoints.size(), server.host(), server.port(), null));
        }
        return List.copyOf(endpoints);
    }

    private static Server parse(String entry) {
        Matcher matcher = SERVER.matcher(entry);
        if (!matcher.matches()) {
            // What precedes an @ is likely to be a password.
            String shown = entry.replaceFirst("(?s).*@", "...@");
            throw new ConfigException(
                    "Invalid url in bootstrap.servers: " + shown + " (expected host:port, separated by commas)");
        }
        String port = matcher.group("port");
        if (port.length() > 9 || Integer.parseInt(port) > 65_535) {
            throw new ConfigException("Invalid port in bootstrap.servers: " + entry);
        }
        return new Server(matcher.group("host"), Integer.parseInt(port));
    }

    private static Set<Server> resolve(List<Server> servers, Connector.Resolver resolver, boolean canonical) {
        Set<Server> usable = new LinkedHashSet<>();
        List<Server> unknown = new ArrayList<>();
        for (Server server : servers) {
            try {
                for (InetAddress address : resolver.resolve(server.host())) {
                    usable.add(canonical ? new Server(address.getCanonicalHostName(), server.port()) : server);
                }
            } catch (UnknownHostException e) {
                LOG.warn("The host {} in bootstrap.servers does not resolve", server.host());
                unknown.add(server);
            }
        }
        if (usable.isEmpty()) {
            throw new ConfigException("No resolvable bootstrap urls given in bootstrap.servers: unknown host "
                    + String.join(", ", unknown.stream().map(Server::host).toList()));
        }
        usable.addAll(unknown);
        return usable;
    }

    private record Server(String host, int port) {}
}
