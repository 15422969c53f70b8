package dev.waybill.agent;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Picks KafkaProducer, under its own name or a shaded one, out of the classes that the JVM loads. */
final class ProducerTransformer implements ClassFileTransformer {
    private final AgentLog log;

    ProducerTransformer(AgentLog log) {
        this.log = log;
    }

    static boolean isKafkaProducer(String internalName) {
        return internalName.endsWith("/clients/producer/KafkaProducer");
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] original) {
        if (name == null || !isKafkaProducer(name)) {
            return null;
        }
        try {
            return ProducerRewriter.rewrite(original);
        } catch (IOException | RuntimeException | LinkageError failure) {
            log.error("Cannot rewrite " + name.replace('/', '.') + ", so its producers stay on it and none has a"
                    + " spool: " + failure);
            return null;
        }
    }
}
