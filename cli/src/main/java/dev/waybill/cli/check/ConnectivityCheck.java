package dev.waybill.cli.check;

import static java.util.stream.Collectors.joining;

import dev.waybill.cli.shell.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.jspecify.annotations.Nullable;

/** Tests the way to the brokers: name lookup, connection, TLS, login, and each advertised address. */
final class ConnectivityCheck {
    private static final String FIX_ADVERTISED = "Clients write to the address that a broker advertises, not to the"
            + " one they were given. Start the broker, or set its advertised.listeners to one that works from here.";

    private final Target target;
    private final Findings findings;

    ConnectivityCheck(Target target, Findings findings) {
        this.target = target;
        this.findings = findings;
    }

    /** The bootstrap addresses whose names are known. */
    List<Address> lookUpServers() {
        List<Address> known = new ArrayList<>();
        for (Address server : target.servers()) {
            try {
                String found = server.lookUp().stream()
                        .map(InetAddress::getHostAddress)
                        .collect(joining(", "));
                findings.passed("lookup", found.equals(server.host()) ? found : server.host() + " is " + found);
                known.add(server);
            } catch (UnknownHostException e) {
                findings.failed("lookup", Text.describe(e), "Correct the host name in --bootstrap-server.");
            }
        }
        return known;
    }

    /** Whether any of them accepts a connection. */
    boolean connect(List<Address> servers) {
        boolean any = false;
        for (Address server : servers) {
            try {
                server.connect(target.timeout());
                findings.passed("connect", server.toString());
                any = true;
            } catch (IOException e) {
                findings.failed(
                        "connect",
                        server + ": " + Text.describe(e),
                        "Check that a broker listens on " + server + " and that no firewall is in the way.");
            }
        }
        return any;
    }

    /** Logs in, asks for the list of brokers, and asks each of them a question. */
    Brokers describeBrokers(Admin admin, Producer<?, ?> producer, @Nullable String topic) throws InterruptedException {
        DescribeClusterResult cluster = admin.describeCluster();
        try {
            Collection<Node> listed = cluster.nodes().get();
            securityPassed();
            return askEach(admin, listed);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthenticationException refusal) {
                securityFailed(refusal);
            } else {
                explainTimeout(producer, topic);
            }
            return Brokers.NONE;
        }
    }

    private void securityPassed() {
        findings.passed("tls", target.usesTls() ? "the broker's certificate is trusted" : "not used");
        findings.passed("login", target.logsIn() ? target.mechanism() : "not used");
    }

    private void securityFailed(AuthenticationException refusal) {
        if (refusal instanceof SslAuthenticationException) {
            findings.failed(
                    "tls",
                    Text.describe(refusal),
                    "Check that ssl.truststore.location holds the authority behind the broker's certificate, that the"
                            + " certificate names this host, and whether the broker wants one of yours (ssl.keystore.*).");
        } else {
            findings.passed("tls", target.usesTls() ? "the broker's certificate is trusted" : "not used");
            findings.failed(
                    "login", Text.describe(refusal), "Check sasl.mechanism and the credentials in sasl.jaas.config.");
        }
    }

    /**
     * Admin says only that it timed out, whether the first address speaks another protocol or the advertised ones are
     * dead. The producer needs only the first address to describe a topic, and its errors name their cause.
     */
    private void explainTimeout(Producer<?, ?> producer, @Nullable String topic) {
        List<Node> advertised;
        try {
            advertised = producer.partitionsFor(Objects.requireNonNullElse(topic, "waybill-check")).stream()
                    .flatMap(partition -> List.of(partition.replicas()).stream())
                    .filter(broker -> !broker.isEmpty())
                    .distinct()
                    .toList();
        } catch (KafkaException e) {
            findings.failed(
                    "cluster",
                    Text.describe(e),
                    "Check that the port is a broker's, that security.protocol (now " + target.protocol()
                            + ") matches its listener, and that the broker's advertised.listeners work from here.");
            return;
        }
        securityPassed();
        for (Node broker : byId(advertised)) {
            if (accepts(broker)) {
                failed(broker, "accepts a connection, but does not answer");
            }
        }
    }

    private Brokers askEach(Admin admin, Collection<Node> listed) throws InterruptedException {
        Set<Integer> answering = new HashSet<>();
        Map<String, String> settings = new HashMap<>();
        for (Node broker : byId(listed)) {
            if (accepts(broker) && answers(admin, broker, settings)) {
                findings.passed(stepFor(broker), Address.of(broker).toString());
                answering.add(broker.id());
            }
        }
        return new Brokers(listed.size(), answering, settings);
    }

    private boolean accepts(Node broker) {
        try {
            Address.of(broker).connect(target.timeout());
            return true;
        } catch (IOException e) {
            failed(broker, Text.describe(e));
            return false;
        }
    }

    /** Only a broker itself is asked for its settings, so any answer proves TLS and login at that address too. */
    private boolean answers(Admin admin, Node broker, Map<String, String> settings) throws InterruptedException {
        try {
            settings.putAll(Configs.read(admin, new ConfigResource(ConfigResource.Type.BROKER, broker.idString())));
            return true;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return true;
            }
            failed(broker, Text.describe(e));
            return false;
        }
    }

    private void failed(Node broker, String cause) {
        findings.failed(stepFor(broker), "advertises " + Address.of(broker) + ": " + cause, FIX_ADVERTISED);
    }

    private static String stepFor(Node broker) {
        return "broker " + broker.id();
    }

    private static List<Node> byId(Collection<Node> brokers) {
        return brokers.stream().sorted(Comparator.comparingInt(Node::id)).toList();
    }
}
