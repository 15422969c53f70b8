package dev.waybill.sandbox.internal.node;

import static dev.waybill.sandbox.internal.node.Blueprint.CLIENT;
import static dev.waybill.sandbox.internal.node.Blueprint.CONTROLLER;
import static dev.waybill.sandbox.internal.node.Blueprint.DIRECT;
import static java.util.stream.Collectors.joining;

import dev.waybill.sandbox.internal.Loopback;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.Uuid;

/** Puts a blueprint into the terms of Kafka's settings file and storage tool. */
final class NodeSettings {
    private final Blueprint blueprint;
    private final String voter;
    private final String clusterId = Uuid.randomUuid().toString();

    NodeSettings(Blueprint blueprint, int controllerId, int controllerPort) {
        this.blueprint = blueprint;
        this.voter = controllerId + "@" + Loopback.HOST + ":" + controllerPort;
    }

    Properties server(int id, Ports ports, Path data) {
        Properties settings = defaults();
        settings.setProperty("node.id", Integer.toString(id));
        settings.setProperty("process.roles", roles(ports));
        settings.setProperty("log.dirs", data.toString());
        settings.setProperty("controller.quorum.voters", voter);
        settings.setProperty("controller.listener.names", CONTROLLER);
        settings.setProperty("inter.broker.listener.name", DIRECT);
        settings.setProperty("listener.security.protocol.map", protocols());
        settings.setProperty("listeners", listeners(ports.bound()));
        settings.setProperty("advertised.listeners", listeners(ports.advertised()));
        settings.putAll(blueprint.settings());
        return settings;
    }

    List<String> format(Ports ports, Path settingsFile) {
        List<String> arguments =
                new ArrayList<>(List.of("format", "--cluster-id=" + clusterId, "--config", settingsFile.toString()));
        if (ports.has(CONTROLLER)) {
            blueprint.features().forEach((name, level) -> arguments.addAll(List.of("--feature", name + "=" + level)));
            blueprint.scramUsers().forEach(user -> arguments.addAll(user.formatArguments()));
        }
        return arguments;
    }

    private Properties defaults() {
        String replicas = Integer.toString(Math.min(blueprint.brokers(), 3));
        String inSync = blueprint.brokers() >= 3 ? "2" : "1";
        Properties settings = new Properties();

        // Internal topics that fit the cluster and take no time to create.
        settings.setProperty("default.replication.factor", replicas);
        settings.setProperty("offsets.topic.num.partitions", "1");
        settings.setProperty("offsets.topic.replication.factor", replicas);
        for (String log : List.of("transaction.state.log", "share.coordinator.state.topic")) {
            settings.setProperty(log + ".num.partitions", "1");
            settings.setProperty(log + ".replication.factor", replicas);
            settings.setProperty(log + ".min.isr", inSync);
        }

        // Failures are noticed, and groups formed, in seconds.
        settings.setProperty("broker.heartbeat.interval.ms", "500");
        settings.setProperty("broker.session.timeout.ms", "4000");
        settings.setProperty("replica.lag.time.max.ms", "5000");
        settings.setProperty("replica.fetch.backoff.ms", "100");
        settings.setProperty("group.initial.rebalance.delay.ms", "0");
        settings.setProperty("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");

        // A broker on a busy machine may be ready long before its controller.
        settings.setProperty("initial.broker.registration.timeout.ms", "180000");

        // The default would take half of the heap.
        settings.setProperty("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20));
        return settings;
    }

    private static String roles(Ports ports) {
        if (!ports.has(CLIENT)) {
            return "controller";
        }
        return ports.has(CONTROLLER) ? "broker,controller" : "broker";
    }

    private String protocols() {
        Map<String, String> protocols = new HashMap<>(blueprint.listeners());
        Blueprint.RESERVED_LISTENERS.forEach(name -> protocols.put(name, "PLAINTEXT"));
        return protocols.entrySet().stream()
                .map(entry -> entry.getKey() + ":" + entry.getValue())
                .collect(joining(","));
    }

    private static String listeners(Map<String, Integer> ports) {
        return ports.entrySet().stream()
                .map(entry -> entry.getKey() + "://" + Loopback.HOST + ":" + entry.getValue())
                .collect(joining(","));
    }
}
