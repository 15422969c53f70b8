package dev.waybill.agent;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The source of the one method that is copied into KafkaProducer. It may use only the JDK's types, because a plug-in's
 * class loader need not see the agent.
 */
final class AgentCall {
    private AgentCall() {}

    /** Calls {@link Agent#offer} for the class that holds this method. */
    static @Nullable Map<?, ?> offerToWaybill(Map<?, ?> settings, @Nullable Object key, @Nullable Object value) {
        try {
            return (Map<?, ?>) Class.forName("dev.waybill.agent.Agent", true, ClassLoader.getSystemClassLoader())
                    .getMethod("offer", Class.class, Map.class, Object.class, Object.class)
                    .invoke(null, MethodHandles.lookup().lookupClass(), settings, key, value);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
            System.err.println("[waybill-agent] ERROR Left a producer on KafkaProducer, with no spool: "
                    .concat(String.valueOf(failure.getCause() == null ? failure : failure.getCause())));
            return null;
        }
    }
}
