package dev.waybill.cli.support;

import dev.waybill.sandbox.Sandbox;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One real broker for all the tests in a JVM, with which it ends. It is proxied, and it allows everything that no ACL
 * mentions. Tests keep apart by topic and by client id, and never stop it.
 */
public final class SharedKafka {
    private static final AtomicInteger topics = new AtomicInteger();
    private static Sandbox sandbox;

    private SharedKafka() {}

    /** The broker, started on first use. */
    public static synchronized Sandbox get() {
        if (sandbox == null) {
            sandbox = Sandbox.builder()
                    .proxied()
                    .setting("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                    .setting("allow.everyone.if.no.acl.found", "true")
                    .start();
        }
        return sandbox;
    }

    /** What to give {@code --bootstrap-server}. */
    public static String address() {
        return get().bootstrapServers();
    }

    /** Creates a topic that no other test knows. */
    public static String newTopic(int partitions) {
        return newTopic(partitions, Map.of());
    }

    /** The same, with topic settings. */
    public static String newTopic(int partitions, Map<String, String> configs) {
        String name = "topic-" + topics.incrementAndGet();
        get().createTopic(name, partitions, 1, configs);
        return name;
    }
}
