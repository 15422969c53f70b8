package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;

/** What the dependency does to an application's beans. None of it needs a broker. */
class AutoConfigurationTest {
    /** Takes connections and answers none. */
    @AutoClose
    private final ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private final String address = "127.0.0.1:" + silent.getLocalPort();

    AutoConfigurationTest() throws IOException {}

    @Test
    void bootsFactoryIsWaybillsAndTakesItsProperties() {
        try (var app = new BootApp(
                InjectsByType.class,
                address,
                "waybill.min-copies=2",
                "waybill.create.topics=false",
                "spring.kafka.producer.properties.waybill.create.topics=true",
                "waybill.stop.on.faliure=true")) {
            assertThat(app.context.getBean(InjectsByType.class).factory).isSameAs(app.factory());
            assertThat(app.factory().getConfigurationProperties())
                    .containsEntry("waybill.min.copies", "2")
                    .containsEntry("waybill.create.topics", "true");
            assertThat(app.warnings()).singleElement().asString().startsWith("waybill.stop.on.faliure has no effect");
        }
    }

    @Test
    void aPropertyNamedJustWaybillIsSomeoneElses() {
        try (var app = new BootApp(BootApp.Plain.class, address, "waybill=/opt/waybill")) {
            assertThat(app.factory()).isInstanceOf(WaybillProducerFactory.class);
        }
        try (var app = new BootApp(BootApp.Plain.class, address, "waybill=/opt/waybill", "waybill.min.copies=2")) {
            assertThat(app.factory().getConfigurationProperties()).containsEntry("waybill.min.copies", "2");
        }
    }

    @Test
    void aProducerMadeAfterTheApplicationStoppedIsStillClosed() {
        var app = new BootApp(BootApp.Plain.class, address, "spring.kafka.producer.properties.max.block.ms=0");
        app.context.stop();
        app.factory().createProducer();
        app.close();

        assertThatIllegalStateException().isThrownBy(() -> app.made.get(0).send(new ProducerRecord<>("any", null)));
    }

    @Test
    void healthIsDownOnceASpoolIsFull(@TempDir Path folder) {
        try (var app = BootApp.withText(
                address,
                "waybill.spool.dir=" + folder,
                "waybill.spool.max.bytes=1048576",
                "spring.kafka.producer.properties.max.block.ms=1000",
                "management.health.waybill.stall-limit=0s")) {
            assertThatThrownBy(() -> {
                        for (int sent = 0; sent < 20; sent++) {
                            app.template().send("any", "x".repeat(100_000)).join();
                        }
                    })
                    .hasStackTraceContaining(folder.toString());

            await().until(() -> app.health("status.code").equals("DOWN"));
        }
    }

    @Test
    void eachFurtherFactoryHasASpoolOfItsOwn(@TempDir Path folder) {
        try (var app = new BootApp(TwoFactories.class, address, "waybill.spool.dir=" + folder)) {
            assertThat(app.health("details")).contains("orders.", "audit/eu.");
            assertThat(folder.resolve("orders")).isNotEmptyDirectory();
            assertThat(folder.resolve("audit%2Feu")).isNotEmptyDirectory();
        }
    }

    @Test
    void aSpoolThatCannotBeHadStopsTheStart(@TempDir Path folder) {
        assertThatThrownBy(() -> new BootApp(
                        BootApp.Plain.class,
                        address,
                        "waybill.spool.dir=" + folder,
                        "spring.kafka.producer.transaction-id-prefix=orders-"))
                .rootCause()
                .hasMessageContainingAll("waybill.spool.dir", "transactional.id");
    }

    @Test
    void switchedOffItLeavesEverything() {
        try (var app = new BootApp(BootApp.Plain.class, address, "waybill.enabled=false")) {
            assertThat(app.factory()).isExactlyInstanceOf(DefaultKafkaProducerFactory.class);
            assertThat(app.context.containsBean("waybillHealthIndicator")).isFalse();
        }
    }

    @Test
    void itSaysWhichOfTheApplicationsFactoriesItLeaves() {
        try (var app = new BootApp(
                OwnFactories.class, address, "waybill.min.copies=2", "management.health.waybill.enabled=false")) {
            assertThat(app.context.getBean("kafkaProducerFactory"))
                    .isExactlyInstanceOf(DefaultKafkaProducerFactory.class);
            assertThat(app.warnings())
                    .singleElement()
                    .asString()
                    .startsWith("The producers of kafkaProducerFactory are not Waybill's");
            assertThat(app.context
                            .getBean(WaybillProducerFactory.class)
                            .getConfigurationProperties()
                            .get("waybill.min.copies"))
                    .isEqualTo("2");
            assertThat(app.context.containsBean("waybillHealthIndicator")).isFalse();
        }
    }

    @Test
    void itSaysWhenBootHasMadeNoFactory() {
        String boot3 = "org.springframework.boot.autoconfigure.kafka.KafkaAutoConfiguration";
        String boot4 = "org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration";
        try (var app =
                new BootApp(BootApp.Plain.class, address, "spring.autoconfigure.exclude=" + boot3 + "," + boot4)) {
            assertThat(app.warnings()).singleElement().asString().contains("no producer factory to replace");
        }
    }

    @Test
    void everySettingOfTheLibraryIsAPropertyWithMetadata() throws IOException {
        var factory = new WaybillProducerFactory<>(
                Map.of("bootstrap.servers", address, "waybill.x", 1), new StringSerializer(), new StringSerializer());
        String refusal = catchThrowable(factory::createProducer).getMessage();
        List<String> librarys = keysIn(refusal.substring(refusal.indexOf('[')));

        assertThat(WaybillProperties.KEYS).containsExactlyInAnyOrderElementsOf(librarys);
        StringBuilder metadata = new StringBuilder();
        for (URL file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = file.openStream()) {
                metadata.append(new String(in.readAllBytes(), UTF_8));
            }
        }
        assertThat(keysIn(metadata.toString())).containsAll(librarys).contains("waybill.enabled");
    }

    private static List<String> keysIn(String text) {
        return Pattern.compile("waybill(\\.\\w+)+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** Is made before the factory, so Spring must know that bean's type in advance. */
    @EnableAutoConfiguration
    static class InjectsByType {
        final WaybillProducerFactory<?, ?> factory;

        InjectsByType(WaybillProducerFactory<?, ?> factory) {
            this.factory = factory;
        }
    }

    @EnableAutoConfiguration
    static class TwoFactories {
        @Bean
        @Primary
        WaybillProducerFactory<Object, Object> orders(Environment environment) {
            return new WaybillProducerFactory<>(Map.of(
                    "bootstrap.servers", environment.getRequiredProperty("spring.kafka.bootstrap-servers"),
                    "key.serializer", StringSerializer.class,
                    "value.serializer", StringSerializer.class));
        }

        @Bean("audit/eu")
        WaybillProducerFactory<Object, Object> audit(Environment environment) {
            return orders(environment);
        }
    }

    @EnableAutoConfiguration
    static class OwnFactories {
        @Bean
        ProducerFactory<Object, Object> kafkaProducerFactory() {
            return new DefaultKafkaProducerFactory<>(Map.of());
        }

        @Bean
        WaybillProducerFactory<Object, Object> audit() {
            return new WaybillProducerFactory<>(Map.of());
        }
    }
}
