package dev.waybill.agent;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides for each new KafkaProducer whether it runs on Waybill, makes its engine if so, and logs the decision. */
record Takeover(Options options, AgentLog log) {
    private static final String SPOOL_DIR = "waybill.spool.dir";

    /** As {@link Agent#offer}. */
    @Nullable
    Map<String, Object> offer(
            Class<?> producerClass, Map<?, ?> settings, @Nullable Object key, @Nullable Object value) {
        var clients = KafkaClients.of(producerClass);
        var creator = Creator.of(producerClass);
        String clientId = Objects.toString(settings.get("client.id"), "").strip();
        Optional<String> planned = options.reasonToLeave(clientId)
                .or(clients::reasonToLeave)
                .or(() -> creator.reasonToLeave(settings.get("transactional.id") != null));
        String reason;
        if (planned.isPresent()) {
            reason = planned.get();
        } else {
            try {
                Map<String, Object> fields = construct(producerClass, settings, key, value);
                log.info("Took over " + describe(String.valueOf(fields.get("clientId")), creator) + ", with"
                        + " kafka-clients " + clients.version());
                return fields;
            } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError failure) {
                // Where KafkaProducer shares the reason it now throws its own exception, as it did without the agent.
                reason = explain(failure);
            }
        }
        reportLeft("Left " + describe(clientId, creator) + ", on KafkaProducer: " + reason, settings, producerClass);
        return null;
    }

    @SuppressWarnings("unchecked") // The method is in another class loader, and this is its declared type.
    private static Map<String, Object> construct(
            Class<?> producerClass, Map<?, ?> settings, @Nullable Object key, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        return (Map<String, Object>) LibraryLoader.beside(producerClass)
                .loadClass("dev.waybill.agent.linked.Engines")
                .getMethod("create", Map.class, Object.class, Object.class)
                .invoke(null, settings, key, value);
    }

    private static String explain(Throwable failure) {
        Throwable cause = failure instanceof InvocationTargetException call ? call.getTargetException() : failure;
        // Waybill's own messages name the cause and hold no secret. The JVM's make no sense without their type.
        return cause instanceof RuntimeException && cause.getMessage() != null ? cause.getMessage() : cause.toString();
    }

    private static String describe(String clientId, Creator creator) {
        return (clientId.isEmpty() ? "a producer without client.id" : "producer '" + clientId + "'") + ", created by "
                + creator.name();
    }

    /** KafkaProducer ignores keys that it does not know, so the application would never learn what it has lost. */
    private void reportLeft(String message, Map<?, ?> settings, Class<?> producerClass) {
        List<String> ignored = settings.keySet().stream()
                .map(String::valueOf)
                .filter(key -> key.startsWith("waybill."))
                .sorted()
                .toList();
        if (ignored.isEmpty()) {
            log.warn(message);
            return;
        }
        String spool = ignored.contains(SPOOL_DIR)
                ? " IT HAS NO SPOOL: an outage or a crash can lose its records, and nothing delivers what is already"
                        + " in " + settings.get(SPOOL_DIR) + "."
                : "";
        log.errorInBothLogs(
                message.replaceFirst("\\.?$", ".") + " It ignores " + String.join(", ", ignored) + "." + spool,
                producerClass);
    }
}
