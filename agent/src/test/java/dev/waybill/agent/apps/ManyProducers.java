package dev.waybill.agent.apps;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.Serializer;

/** Makes a producer of each kind that the agent tells apart, and has each write which engine it ran on. */
public final class ManyProducers {
    private final String servers;
    private final String topic;

    private ManyProducers(String servers, String topic) {
        this.servers = servers;
        this.topic = topic;
    }

    /** Takes the servers, a topic, and a file, below which no spool can be made. */
    public static void main(String[] args) throws Exception {
        var app = new ManyProducers(args[0], args[1]);
        app.use("unnamed", new KafkaProducer<>(Settings.of(args[0])));
        app.use("audit-7", new KafkaProducer<>(app.settings("audit-7")));
        app.use("subclass", new Subclass(app.settings("subclass")));
        app.use("reflected", Reflecting.create(app.settings("reflected")));
        app.use("misspelt", new KafkaProducer<>(app.settings("misspelt", "waybill.min.copys", "2")));
        app.use("closing", new KafkaProducer<>(app.settings("closing"), null, new Closing("closing")));
        Properties spooled = app.settings("spooled", "waybill.spool.dir", args[2] + "/spool");
        app.use("spooled", new KafkaProducer<>(spooled, null, new Closing("spooled")));
        new KafkaProducer<>(app.settings(
                        "two-phase", "transactional.id", "t", "transaction.two.phase.commit.enable", "true"))
                .close();

        Properties invalid = app.settings("invalid");
        invalid.put("ssl.key.password", 48151623);
        try {
            new KafkaProducer<>(invalid).close();
        } catch (KafkaException refused) {
            System.out.println("invalid: " + refused.getClass().getSimpleName());
        }
        new KafkaProducer<>(Settings.of(args[0])).close();
        app.fail();
    }

    private void fail() throws Exception {
        Properties small = settings("failing", "max.request.size", "1000");
        try (var producer = new KafkaProducer<String, String>(small, null, new Closing("failing"))) {
            try {
                producer.send(new ProducerRecord<>(topic, "x".repeat(2000))).get();
            } catch (ExecutionException tooLarge) {
                Throwable copy = serializedAndBack(tooLarge.getCause());
                System.out.println("read back: " + copy.getClass().getSimpleName() + ", " + copy.getSuppressed()[0]);
            }
            try {
                producer.send(new ProducerRecord<>(topic, Closing.UNREADABLE)).get();
            } catch (Exception thrown) {
                System.out.println("the serializer threw " + thrown);
            }
        }
    }

    @SuppressWarnings("BanSerializableRead") // It reads what it has just written.
    private static Throwable serializedAndBack(Throwable failure) throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(failure);
        }
        return (Throwable) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    private Properties settings(String clientId, String... more) {
        Properties settings = Settings.of(servers, more);
        settings.put("client.id", clientId);
        return settings;
    }

    private void use(String name, KafkaProducer<String, String> producer) throws Exception {
        try (producer) {
            var thread = new CompletableFuture<String>();
            producer.send(
                    new ProducerRecord<>(topic, name),
                    (stored, error) -> thread.complete(Thread.currentThread().getName()));
            String engine = thread.get().startsWith("waybill-") ? "Waybill" : "KafkaProducer";
            producer.send(new ProducerRecord<>(topic, name + " on " + engine)).get();
        }
    }

    private static final class Subclass extends KafkaProducer<String, String> {
        Subclass(Properties settings) {
            super(settings);
        }
    }

    private static final class Reflecting {
        static KafkaProducer<String, String> create(Properties settings) throws ReflectiveOperationException {
            var producer = new KafkaProducer<String, String>(settings);
            Field sender = KafkaProducer.class.getDeclaredField("sender");
            sender.setAccessible(true);
            System.out.println("reflected: " + sender.get(producer).getClass().getSimpleName());
            return producer;
        }
    }

    /** Stops working when it is closed, as a serializer with a connection to a schema registry does. */
    private static final class Closing implements Serializer<String> {
        static final String UNREADABLE = "unreadable";

        private final String name;
        private volatile boolean closed;

        Closing(String name) {
            this.name = name;
        }

        @Override
        public byte[] serialize(String topic, String value) {
            if (closed) {
                throw new IllegalStateException("closed");
            }
            if (value.equals(UNREADABLE)) {
                Closing.<RuntimeException>throwUndeclared(new IOException("no registry"));
            }
            return value.getBytes(StandardCharsets.UTF_8);
        }

        /** As code in Scala or Kotlin does. */
        @SuppressWarnings("unchecked")
        private static <E extends Exception> void throwUndeclared(Exception checked) throws E {
            throw (E) checked;
        }

        @Override
        public void close() {
            closed = true;
            System.out.println(name + ": serializer closed");
        }
    }
}
