package dev.waybill.cli.demo;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.serialization.StringSerializer;

/** The demo's steps. Each shows what the cluster says, and fails if that is not what the step claims. */
final class DemoSteps {
    private static final String PRICES = "prices";
    private static final String AT_LEAST_ONCE = "orders-plain";
    private static final String ONCE = "orders-idempotent";

    private final Sandbox kafka;
    private final Output out;
    private final Narration narration;
    private final ClusterView cluster;

    DemoSteps(Sandbox kafka, Output out) {
        this.kafka = kafka;
        this.out = out;
        this.narration = new Narration(out);
        this.cluster = new ClusterView(kafka, out);
    }

    void run() throws ExecutionException, InterruptedException {
        kafka.createTopic(PRICES, 1, 3, Map.of("min.insync.replicas", "2"));
        int leader = kafka.leader(PRICES, 0);
        List<Integer> followers =
                kafka.brokers().stream().filter(broker -> broker != leader).toList();

        allBrokersUp();
        oneBrokerDown(followers.get(0));
        twoBrokersDown(followers.get(1));
        brokersReturn(followers.get(0), followers.get(1));
        lostAcknowledgementDuplicates();
        idempotenceStoresOnce();

        out.println("");
        out.println(
                Style.STRONG, "Waybill's defaults are acks=all and idempotence. min.insync.replicas is the topic's:");
        out.println(Style.STRONG, "'waybill check' tells you what yours guarantees.");
    }

    private void allBrokersUp() throws ExecutionException, InterruptedException {
        narration.step("1. Three brokers up: with acks=all, a write is acknowledged once every in-sync replica has it");
        cluster.showSettings(PRICES);
        cluster.showReplicas(PRICES, 3);
        write(PRICES, "tea=3.50", Map.of());
        cluster.showRecords(PRICES, "tea=3.50");
    }

    private void oneBrokerDown(int broker) throws ExecutionException, InterruptedException {
        narration.step("2. One broker down: two copies still meet the minimum, so writes go on");
        stop(broker);
        cluster.showReplicas(PRICES, 2);
        write(PRICES, "tea=3.75", Map.of());
        cluster.showRecords(PRICES, "tea=3.50", "tea=3.75");
    }

    private void twoBrokersDown(int broker) throws ExecutionException, InterruptedException {
        narration.step("3. Two brokers down: one copy is too few, so writes are refused, while a consumer still reads");
        stop(broker);
        cluster.showReplicas(PRICES, 1);
        try {
            write(PRICES, "tea=9.99", Map.of("retries", "3"));
            throw new IllegalStateException("a write was accepted with one replica in sync");
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof NotEnoughReplicasException)) {
                throw e;
            }
            DeliveryFailure failure = DeliveryFailure.of(e).orElseThrow();
            out.println(
                    Style.BAD,
                    "   producer  tea=9.99 failed after %d attempts: %s, outcome %s"
                            .formatted(failure.attempts(), failure.lastError().orElseThrow(), failure.outcome()));
        }
        cluster.showRecords(PRICES, "tea=3.50", "tea=3.75");
    }

    private void brokersReturn(int first, int second) throws ExecutionException, InterruptedException {
        narration.step("4. The brokers return and catch up");
        narration.act("starting brokers " + first + " and " + second);
        kafka.start(first, second);
        cluster.showReplicas(PRICES, 3);
    }

    private void lostAcknowledgementDuplicates() throws ExecutionException, InterruptedException {
        narration.step("5. An acknowledgement is lost, with enable.idempotence=false: the retry is stored too");
        writeAndLoseTheReply(AT_LEAST_ONCE, false);
        cluster.showRecords(AT_LEAST_ONCE, "order-17", "order-17");
    }

    private void idempotenceStoresOnce() throws ExecutionException, InterruptedException {
        narration.step("6. The same loss, with enable.idempotence=true: the broker knows the retry and stores it once");
        writeAndLoseTheReply(ONCE, true);
        cluster.showRecords(ONCE, "order-17");
    }

    private void writeAndLoseTheReply(String topic, boolean idempotent)
            throws ExecutionException, InterruptedException {
        kafka.createTopic(topic, 1, 3, Map.of("min.insync.replicas", "2"));
        narration.act("a proxy drops the broker's next reply to a write");
        try (Fault requests = kafka.proxy().api(Api.PRODUCE).count();
                Fault loss = kafka.proxy().api(Api.PRODUCE).once().dropReply()) {
            write(topic, "order-17", Map.of("enable.idempotence", String.valueOf(idempotent)));
            out.println("   proxy     write requests seen: " + requests.hits() + ", replies lost: " + loss.hits());
        }
    }

    private void write(String topic, String value, Map<String, String> extraSettings)
            throws ExecutionException, InterruptedException {
        Map<String, Object> settings = new HashMap<>(extraSettings);
        settings.put("bootstrap.servers", kafka.bootstrapServers());
        settings.put("acks", "all");
        try (Producer<String, String> producer =
                new WaybillProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            long offset =
                    producer.send(new ProducerRecord<>(topic, value)).get().offset();
            out.println(Style.GOOD, "   producer  " + value + " acknowledged at offset " + offset);
        }
    }

    private void stop(int broker) {
        narration.act("stopping broker " + broker);
        kafka.stop(broker);
    }
}
