package dev.waybill.sandbox;

import dev.waybill.sandbox.internal.node.Blueprint;
import dev.waybill.sandbox.internal.node.Cluster;
import dev.waybill.sandbox.internal.node.Node;
import dev.waybill.sandbox.internal.node.ScramUser;
import dev.waybill.sandbox.internal.proxy.Proxy;
import dev.waybill.sandbox.internal.proxy.Selection;
import dev.waybill.sandbox.internal.security.Login;
import dev.waybill.sandbox.internal.security.SecureListener;
import dev.waybill.sandbox.internal.topics.TopicAdmin;
import dev.waybill.sandbox.internal.topics.TopicReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/**
 * A throw-away cluster of real Apache Kafka, in KRaft mode, as child JVMs that listen on loopback only.
 *
 * <pre>{@code
 * try (Sandbox kafka = Sandbox.builder().brokers(3).start()) {
 *     kafka.createTopic("prices", 1, 3, Map.of("min.insync.replicas", "2"));
 *     kafka.kill(kafka.leader("prices", 0));
 *     // ... produce to kafka.bootstrapServers() ...
 *     List<ConsumerRecord<byte[], byte[]>> stored = kafka.read("prices");
 * }
 * }</pre>
 *
 * <p>Brokers have the ids 1 to n. The nodes end, and their files are removed, at {@link #close} or when this JVM ends,
 * even by {@code kill -9}. They ignore Ctrl-C and outlast this JVM's shutdown hooks, so a hook can still drain a
 * producer.
 *
 * <p>A sandbox is thread-safe, and since it takes seconds to start, tests do well to share one. Its methods throw
 * {@link IllegalArgumentException} for a broker that does not exist, {@link IllegalStateException} if a node fails or a
 * wait runs out, and Kafka's own exception if Kafka refuses a request or the thread is interrupted.
 */
public final class Sandbox implements AutoCloseable {
    /** What a broker's process is doing. */
    public enum State {
        /** The process is alive and not paused. */
        RUNNING,
        /** The process is frozen, with its sockets open. */
        PAUSED,
        /** The process was stopped or killed, or has ended by itself. */
        STOPPED
    }

    private final Cluster cluster;
    private final @Nullable SecureListener secure;
    private final TopicAdmin topics;
    private final TopicReader reader;

    private Sandbox(Cluster cluster, @Nullable SecureListener secure) {
        this.cluster = cluster;
        this.secure = secure;
        this.topics = new TopicAdmin(directBootstrapServers());
        this.reader = new TopicReader(directBootstrapServers(), topics);
    }

    /** Describes a sandbox. Left as it is, that is one broker on a free port. */
    public static Builder builder() {
        return new Builder();
    }

    /** The {@code bootstrap.servers} for the clients under test: plaintext, and through the proxy if there is one. */
    public String bootstrapServers() {
        return cluster.addresses(Blueprint.CLIENT);
    }

    /**
     * What any Kafka client needs to connect, in a new map that the caller may add to: {@code bootstrap.servers} and,
     * after {@link Builder#tls} or {@link Builder#sasl}, the protocol, the certificate to trust and the login.
     */
    public Map<String, Object> clientConfig() {
        Map<String, Object> config = new LinkedHashMap<>();
        config.put("bootstrap.servers", secure == null ? bootstrapServers() : bootstrapServers(SecureListener.NAME));
        if (secure != null) {
            config.putAll(secure.clientSettings());
        }
        return config;
    }

    /** The {@code bootstrap.servers} of a listener that was added with {@link Builder#listener}. */
    public String bootstrapServers(String listener) {
        return cluster.addresses(listener.toUpperCase(Locale.ROOT));
    }

    /** Plaintext {@code bootstrap.servers} that never lead through the proxy, for clients that must see no fault. */
    public String directBootstrapServers() {
        return cluster.addresses(Blueprint.DIRECT);
    }

    /** One broker's {@code host:port} among {@link #bootstrapServers()}. */
    public String address(int broker) {
        return cluster.broker(broker).address(Blueprint.CLIENT);
    }

    /** The brokers' ids, 1 to n, whatever their state. */
    public List<Integer> brokers() {
        return cluster.brokers().stream().map(Node::id).toList();
    }

    /** An admin client on the direct addresses. It belongs to the sandbox, which closes it. */
    public Admin admin() {
        return topics.admin();
    }

    /** Creates a topic with the brokers' default settings, and waits until its leaders serve it. */
    public void createTopic(String name, int partitions, int replicas) {
        createTopic(name, partitions, replicas, Map.of());
    }

    /** Creates a topic with settings such as {@code min.insync.replicas}, and waits until its leaders serve it. */
    public void createTopic(String name, int partitions, int replicas, Map<String, String> configs) {
        topics.create(name, partitions, replicas, configs);
    }

    /** The id of a partition's leader. If it has none, waits for one. */
    public int leader(String topic, int partition) {
        return topics.leader(topic, partition);
    }

    /** Waits until every partition of a topic has a leader and exactly this many in-sync replicas. */
    public void awaitInSync(String topic, int replicas) {
        topics.awaitInSync(topic, replicas);
    }

    /** All that a {@code read_uncommitted} consumer finds in a topic now, by partition and then by offset. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        return reader.list(topic, IsolationLevel.READ_UNCOMMITTED);
    }

    /**
     * All that a {@code read_committed} consumer finds in a topic now, by partition and then by offset. That includes
     * every transaction whose commit has returned, unless an earlier one in the same partition is still open.
     */
    public List<ConsumerRecord<byte[], byte[]>> readCommitted(String topic) {
        return reader.list(topic, IsolationLevel.READ_COMMITTED);
    }

    /** Reads a topic of any size up to its present end, handing over each partition's records in order. */
    public void read(String topic, IsolationLevel isolation, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        reader.forEach(topic, isolation, action);
    }

    /** Shuts a broker down cleanly, so that it hands its partitions over first, and waits until it has ended. */
    public void stop(int broker) {
        cluster.stop(broker);
    }

    /** Ends a broker as {@code kill -9} does. Its partitions move when its session runs out, after about 4 seconds. */
    public void kill(int broker) {
        cluster.kill(broker);
    }

    /** Freezes a running broker with SIGSTOP, as a long collector pause would. Needs a POSIX system. */
    public void pause(int broker) {
        cluster.broker(broker).pause();
    }

    /** Lets a paused broker carry on. Does nothing to one that is not paused. */
    public void resume(int broker) {
        cluster.broker(broker).resume();
    }

    /** Starts those of these brokers that are stopped, with their data, and waits until they serve requests. */
    public void start(int... brokers) {
        cluster.start(Arrays.stream(brokers).mapToObj(cluster::broker).toList());
    }

    /** Gives a stopped broker another port, which it will advertise to clients from its next {@link #start}. */
    public void move(int broker, int port) {
        cluster.move(broker, port);
    }

    /** What a broker's process is doing now. */
    public State state(int broker) {
        Node node = cluster.broker(broker);
        if (!node.isAlive()) {
            return State.STOPPED;
        }
        return node.isPaused() ? State.PAUSED : State.RUNNING;
    }

    /** The id of a broker's process or, if it is stopped, of its last one. */
    public long pid(int broker) {
        return cluster.broker(broker).pid();
    }

    /** The file with a broker's warnings and errors, which exists until {@link #close}. */
    public Path logFile(int broker) {
        return cluster.broker(broker).logFile();
    }

    /**
     * All traffic to {@link #bootstrapServers()}, to be narrowed down and given a fault.
     *
     * @throws IllegalStateException unless the sandbox was built {@link Builder#proxied}
     */
    public Traffic proxy() {
        Proxy proxy = cluster.proxy()
                .orElseThrow(() -> new IllegalStateException("This sandbox has no proxy: build it with proxied()"));
        return new Traffic(proxy, Selection.ALL);
    }

    /** Kills the nodes and removes their files. A second call does nothing. */
    @Override
    public void close() {
        try {
            topics.close();
        } finally {
            cluster.close();
        }
    }

    /** The description of a sandbox. It is not thread-safe, and can start any number of sandboxes. */
    public static final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();
        private final Map<String, Integer> features = new LinkedHashMap<>();
        private final Map<String, String> listeners = new LinkedHashMap<>();
        private final Map<String, IntUnaryOperator> advertisedPorts = new LinkedHashMap<>();
        private final List<ScramUser> scramUsers = new ArrayList<>();
        private int brokers = 1;
        private int firstPort;
        private boolean proxied;
        private boolean tls;
        private @Nullable Login login;
        private List<String> jvmOptions = Blueprint.QUICK_START;
        private @Nullable Path dataParent;
        private @Nullable List<Path> classPath;

        private Builder() {}

        /**
         * Sets the number of brokers, from 1 (the default) to 32. A lone broker is also the controller. With several,
         * the controller is a further node, so that any broker may die.
         */
        public Builder brokers(int count) {
            require(count >= 1 && count <= 32, "A sandbox has 1 to 32 brokers, not " + count);
            this.brokers = count;
            return this;
        }

        /** Puts broker 1 on this port, broker 2 on the next, and so on. The default is to find free ports. */
        public Builder port(int first) {
            require(first >= 1 && first <= 65_535, "A port is a number from 1 to 65535, not " + first);
            this.firstPort = first;
            return this;
        }

        /** Gives every node a broker setting. Those that lay the cluster out, such as {@code listeners}, are refused. */
        public Builder setting(String name, String value) {
            require(!Blueprint.RESERVED_SETTINGS.contains(name), "The sandbox sets " + name + " itself");
            settings.put(name, value);
            return this;
        }

        /** Calls {@link #setting} for each entry. */
        public Builder settings(Map<String, String> settings) {
            settings.forEach(this::setting);
            return this;
        }

        /** Formats the cluster with a feature at this level, such as {@code transaction.version} 1, not the latest. */
        public Builder feature(String name, int level) {
            features.put(name, level);
            return this;
        }

        /**
         * Adds a listener, on a free port of each broker and never proxied; {@link #bootstrapServers(String)} gives its
         * addresses. Configure it with settings that start with {@code listener.name.<name in lower case>.}.
         */
        public Builder listener(String name, SecurityProtocol protocol) {
            String upper = name.toUpperCase(Locale.ROOT);
            require(upper.matches("\\w+"), "A listener's name has only letters, digits and underscores: " + name);
            require(
                    !Blueprint.RESERVED_LISTENERS.contains(upper),
                    "The sandbox uses the listener " + upper + " itself");
            listeners.put(upper, protocol.name);
            return this;
        }

        /**
         * Adds a listener that clients reach through a proxy of your own. Before each broker starts, {@code
         * advertisedPort} is given the port that it will bind, and returns the loopback port that it must advertise.
         */
        public Builder listener(String name, SecurityProtocol protocol, IntUnaryOperator advertisedPort) {
            listener(name, protocol);
            advertisedPorts.put(name.toUpperCase(Locale.ROOT), advertisedPort);
            return this;
        }

        /** Adds a TLS listener with a new self-signed certificate. {@link Sandbox#clientConfig} leads to it. */
        public Builder tls() {
            this.tls = true;
            return this;
        }

        /**
         * Adds a listener that demands this login, over TLS if {@link #tls} is called too. {@link
         * Sandbox#clientConfig} leads to it.
         *
         * @param mechanism {@code PLAIN}, {@code SCRAM-SHA-256} or {@code SCRAM-SHA-512}
         */
        public Builder sasl(String mechanism, String user, String password) {
            Login chosen = new Login(mechanism, user, password);
            this.login = chosen;
            return chosen.isScram() ? scramUser(user, password) : this;
        }

        /** Adds a user who can log in with SCRAM-SHA-256 and SCRAM-SHA-512 on the listeners that enable them. */
        public Builder scramUser(String name, String password) {
            require(name.matches("[^,\"\\p{Cntrl}]+"), "A SCRAM user needs a name without commas or quotes");
            scramUsers.add(new ScramUser(name, password));
            return this;
        }

        /**
         * Replaces the nodes' JVM options. The default ones favour a quick start over speed: the first-tier compiler,
         * the serial collector, a 256 MB heap and no bytecode verification.
         */
        public Builder jvmOptions(String... options) {
            this.jvmOptions = List.of(options);
            return this;
        }

        /** Adds to the nodes' JVM options, for example a system property. */
        public Builder addJvmOptions(String... options) {
            List<String> all = new ArrayList<>(jvmOptions);
            all.addAll(List.of(options));
            this.jvmOptions = List.copyOf(all);
            return this;
        }

        /** Keeps the topics in a new directory under this one, such as a memory file system, not the temporary one. */
        public Builder dataDirectory(Path parent) {
            this.dataParent = parent;
            return this;
        }

        /** Sets the jars of the Kafka release to run. The default is the release that the sandbox carries. */
        public Builder classPath(List<Path> entries) {
            this.classPath = List.copyOf(entries);
            return this;
        }

        /** Puts a proxy in front of each broker and advertises it in the broker's place. See {@link Sandbox#proxy}. */
        public Builder proxied() {
            this.proxied = true;
            return this;
        }

        /**
         * Starts the nodes and waits until every broker serves requests.
         *
         * @throws IllegalStateException if a port is taken or a node fails, with the end of that node's log
         * @throws java.io.UncheckedIOException if the sandbox's files cannot be written
         */
        public Sandbox start() {
            require(firstPort + brokers - 1 <= 65_535, brokers + " brokers do not fit from port " + firstPort);
            if (!tls && login == null) {
                return new Sandbox(launch(settings, listeners), null);
            }
            require(
                    !proxied,
                    "The proxy carries plaintext only, so no fault would reach a client with tls() or sasl()");
            SecureListener secure = new SecureListener(tls, login);
            Map<String, String> allSettings = new LinkedHashMap<>(secure.brokerSettings());
            allSettings.putAll(settings);
            Map<String, String> allListeners = new LinkedHashMap<>(listeners);
            allListeners.put(SecureListener.NAME, secure.protocol());
            return new Sandbox(launch(allSettings, allListeners), secure);
        }

        private Cluster launch(Map<String, String> allSettings, Map<String, String> allListeners) {
            return Cluster.launch(new Blueprint(
                    brokers,
                    firstPort,
                    proxied,
                    Map.copyOf(allSettings),
                    Map.copyOf(features),
                    Map.copyOf(allListeners),
                    Map.copyOf(advertisedPorts),
                    List.copyOf(scramUsers),
                    jvmOptions,
                    dataParent,
                    classPath));
        }

        private static void require(boolean condition, String message) {
            if (!condition) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
