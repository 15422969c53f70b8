package dev.waybill.acceptance.support;

import dev.waybill.sandbox.Sandbox;
import org.jspecify.annotations.Nullable;

/**
 * The clusters that tests share. Each starts on first use and ends with this JVM; no test closes one. Use a topic and a
 * client id of your own (see {@link Topics}), and narrow every proxy fault to that client.
 */
public final class Clusters {
    private static final Lazy single = new Lazy(Sandbox.builder().proxied());
    private static final Lazy singleV1 = new Lazy(Sandbox.builder()
            .proxied()
            .feature("transaction.version", 1)
            .setting("metric.reporters", TelemetryReceiver.class.getName()));
    private static final Lazy three = new Lazy(Sandbox.builder().proxied().brokers(3));

    private Clusters() {}

    /** One proxied broker, with {@code transaction.version} 2. Never stop, pause or refuse it as a whole. */
    public static Sandbox single() {
        return single.get();
    }

    /** Like {@link #single}, with {@code transaction.version} 1 and a {@link TelemetryReceiver}. */
    public static Sandbox singleWithTransactionsV1() {
        return singleV1.get();
    }

    /**
     * Three proxied brokers, all running: those that an earlier test left down are brought back first. A test that disturbs
     * them must be {@code @Isolated}.
     */
    public static Sandbox three() {
        Sandbox kafka = three.get();
        kafka.brokers().forEach(kafka::resume);
        kafka.start(1, 2, 3);
        return kafka;
    }

    private static final class Lazy {
        private final Sandbox.Builder builder;
        private @Nullable Sandbox sandbox;

        Lazy(Sandbox.Builder builder) {
            this.builder = builder;
        }

        synchronized Sandbox get() {
            if (sandbox == null) {
                sandbox = builder.start();
            }
            return sandbox;
        }
    }
}
