package dev.waybill.sandbox.internal.node;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that the user asked for.
 *
 * @param firstPort broker 1's client port, or 0 for free ports
 * @param listeners the security protocol of each extra listener, by name
 * @param advertisedPorts for those of them that are behind the user's own proxy, its port for each bound one
 */
public record Blueprint(
        int brokers,
        int firstPort,
        boolean proxied,
        Map<String, String> settings,
        Map<String, Integer> features,
        Map<String, String> listeners,
        Map<String, IntUnaryOperator> advertisedPorts,
        List<ScramUser> scramUsers,
        List<String> jvmOptions,
        @Nullable Path dataParent,
        @Nullable List<Path> classPath) {

    /** The listener for the clients under test. The proxy, if there is one, is advertised in its place. */
    public static final String CLIENT = "CLIENT";

    /** The listener for replication, administration and reading back. */
    public static final String DIRECT = "DIRECT";

    static final String CONTROLLER = "CONTROLLER";

    public static final Set<String> RESERVED_LISTENERS = Set.of(CLIENT, DIRECT, CONTROLLER);

    /** Changing these could make a node listen beyond loopback, or leave data behind. */
    public static final Set<String> RESERVED_SETTINGS = Set.of(
            "node.id",
            "broker.id",
            "process.roles",
            "listeners",
            "advertised.listeners",
            "listener.security.protocol.map",
            "controller.listener.names",
            "controller.quorum.voters",
            "log.dir",
            "log.dirs",
            "metadata.log.dir");

    public static final List<String> QUICK_START = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms128m",
            "-Xmx256m",
            "-XX:MetaspaceSize=128m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    /** The settings may hold passwords. */
    @Override
    public String toString() {
        return brokers + " broker(s)";
    }
}
