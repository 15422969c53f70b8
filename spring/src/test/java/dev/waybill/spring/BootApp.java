package dev.waybill.spring;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.LoggerFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/** A running application. It names no class that differs between releases of Boot, so tests run on all of them. */
final class BootApp implements AutoCloseable {
    /** Says nothing of Waybill. */
    @EnableAutoConfiguration
    static class Plain {}

    final ConfigurableApplicationContext context;

    /** The producers that the factory beans have made since start-up. */
    final List<Producer<?, ?>> made = new CopyOnWriteArrayList<>();

    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.waybill.spring");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    BootApp(Class<?> application, String bootstrapServers, String... properties) {
        context = new SpringApplicationBuilder(application)
                .bannerMode(Banner.Mode.OFF)
                .properties("spring.kafka.bootstrap-servers=" + bootstrapServers)
                .properties("spring.main.cloud-platform=none", "logging.level.root=warn")
                .initializers(starting -> {
                    log.start();
                    logger.addAppender(log);
                })
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
        for (DefaultKafkaProducerFactory<?, ?> factory :
                context.getBeansOfType(DefaultKafkaProducerFactory.class).values()) {
            factory.addPostProcessor(producer -> {
                made.add(producer);
                return producer;
            });
        }
    }

    /** A plain application whose records are text, as they are unless Cloud Stream's binder changes Boot's defaults. */
    static BootApp withText(String bootstrapServers, String... properties) {
        Stream<String> text = Stream.of(
                "spring.kafka.producer.value-serializer=" + StringSerializer.class.getName(),
                "spring.kafka.consumer.value-deserializer=" + StringDeserializer.class.getName());
        return new BootApp(
                Plain.class,
                bootstrapServers,
                Stream.concat(text, Stream.of(properties)).toArray(String[]::new));
    }

    DefaultKafkaProducerFactory<?, ?> factory() {
        return context.getBean(DefaultKafkaProducerFactory.class);
    }

    @SuppressWarnings("unchecked") // Boot's template has wildcard types.
    KafkaTemplate<String, String> template() {
        return context.getBean(KafkaTemplate.class);
    }

    /** A property of the indicator's answer. */
    String health(String property) {
        return evaluate("waybillHealthIndicator", "health()." + property);
    }

    String evaluate(String bean, String expression) {
        return String.valueOf(
                new SpelExpressionParser().parseExpression(expression).getValue(context.getBean(bean)));
    }

    List<String> warnings() {
        return log.list.stream()
                .filter(event -> event.getLevel().equals(Level.WARN))
                .map(ILoggingEvent::getFormattedMessage)
                .toList();
    }

    @Override
    public void close() {
        context.close();
        logger.detachAppender(log);
    }
}
