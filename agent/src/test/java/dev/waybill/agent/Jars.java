package dev.waybill.agent;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.slf4j.Logger;

/** What the applications of these tests are made of. None of them has Waybill on its class path. */
final class Jars {
    static final Path AGENT = Path.of("target", "waybill-agent.jar");
    static final String AGENT_FLAG = "-javaagent:" + AGENT;
    static final Path APPS = holding(Jars.class);
    static final Path KAFKA_CLIENTS = holding(KafkaProducer.class);
    static final Path SLF4J_API = holding(Logger.class);
    static final String SLF4J = SLF4J_API + File.pathSeparator + copied("slf4j-simple");

    private Jars() {}

    /** A jar that the build has copied for these tests. */
    static Path copied(String name) {
        return Path.of("target", "dependency", name + ".jar");
    }

    private static Path holding(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
