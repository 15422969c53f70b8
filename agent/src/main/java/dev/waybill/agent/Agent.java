package dev.waybill.agent;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The agent's two entrances: one for the JVM as it starts, and one for each KafkaProducer as it is constructed. */
public final class Agent {
    private static volatile @Nullable Takeover takeover;

    private Agent() {}

    /** Rewrites KafkaProducer wherever it is loaded from now on. A second {@code -javaagent} flag changes nothing. */
    public static synchronized void start(@Nullable String options, Instrumentation instrumentation) {
        var log = new AgentLog(System.err);
        if (takeover != null) {
            log.warn("The agent is named more than once. The first flag and its options count.");
            return;
        }
        Options parsed = Options.parse(options);
        if (parsed.problem() != null) {
            log.error(parsed.problem() + ". Every producer stays on KafkaProducer.");
        }
        takeover = new Takeover(parsed, log);
        // The JVM runs transformers that cannot retransform before those that can, whatever the order of the flags.
        // Tracing agents are of the second kind, so their code ends up around ours and still runs.
        instrumentation.addTransformer(new ProducerTransformer(log), false);
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            if (ProducerTransformer.isKafkaProducer(loaded.getName().replace('.', '/'))) {
                log.error("Another agent has already loaded " + loaded.getName() + ", so its producers stay on it and"
                        + " none has a spool. Put Waybill's -javaagent flag first.");
            }
        }
    }

    /**
     * Offers a producer that is being constructed to Waybill.
     *
     * @return the values of its fields by name, the engine among them; or null if its own constructor is to run
     */
    public static @Nullable Map<String, Object> offer(
            Class<?> producerClass,
            Map<?, ?> settings,
            @Nullable Object keySerializer,
            @Nullable Object valueSerializer) {
        Takeover started = takeover;
        return started == null ? null : started.offer(producerClass, settings, keySerializer, valueSerializer);
    }
}
