package dev.waybill.agent;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One copy of kafka-clients in the JVM, known by its KafkaProducer class. */
record KafkaClients(Class<?> producerClass, String version) {
    private static final String UNSHADED = "org.apache.kafka.clients.producer.KafkaProducer";
    private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})\\..*");
    private static final int OLDEST = 309;
    private static final int NEWEST = 404;

    /** Confluent numbers its builds of the same code four major versions higher: 7.9.0-ccs is 3.9. */
    private static final int CONFLUENT_OFFSET = 400;

    static KafkaClients of(Class<?> producerClass) {
        var properties = new Properties();
        try {
            properties.load(
                    new ByteArrayInputStream(ClassFiles.resource(producerClass, "/kafka/kafka-version.properties")));
        } catch (IOException missing) {
            // Repackaging drops it sometimes. The version is then unknown, which is not supported.
        }
        return new KafkaClients(
                producerClass,
                properties.getProperty("version", "of unknown version").strip());
    }

    Optional<String> reasonToLeave() {
        if (!producerClass.getName().equals(UNSHADED)) {
            return Optional.of("its kafka-clients is shaded, as " + producerClass.getName());
        }
        if (!isSupported(version)) {
            return Optional.of("Waybill needs kafka-clients 3.9 to 4.4, and this is " + version);
        }
        if (Arrays.stream(producerClass.getDeclaredFields())
                .noneMatch(field -> field.getName().equals(ProducerRewriter.ENGINE_FIELD))) {
            return Optional.of("this build of kafka-clients " + version + " has public members that Apache's has not");
        }
        return Optional.empty();
    }

    static boolean isSupported(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) {
            return false;
        }
        int release = Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2));
        if (version.endsWith("-ccs") || version.endsWith("-ce")) {
            release -= CONFLUENT_OFFSET;
        }
        return release >= OLDEST && release <= NEWEST;
    }
}
