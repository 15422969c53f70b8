package dev.waybill.agent.apps.flink;

import java.util.Map;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes numbers to one topic at least once, and to another exactly once. Each client.id is its topic. */
public final class FlinkSinks {
    private static final String LOOPBACK = "127.0.0.1";

    private FlinkSinks() {}

    /** Takes the servers, how many numbers, and the two topics. */
    public static void main(String[] args) throws Exception {
        var settings = Configuration.fromMap(Map.of(
                "rest.address", LOOPBACK,
                "rest.bind-address", LOOPBACK,
                "jobmanager.bind-host", LOOPBACK,
                "taskmanager.host", LOOPBACK,
                "taskmanager.bind-host", LOOPBACK,
                "web.submit.enable", "false",
                "restart-strategy.type", "none",
                "execution.checkpointing.interval", "1 s"));
        var flink = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
        DataStream<String> numbers =
                flink.fromSequence(0, Long.parseLong(args[1]) - 1).map(Object::toString, Types.STRING);
        numbers.sinkTo(sink(args[0], args[2], DeliveryGuarantee.AT_LEAST_ONCE));
        numbers.sinkTo(sink(args[0], args[3], DeliveryGuarantee.EXACTLY_ONCE));
        flink.execute();
    }

    private static KafkaSink<String> sink(String servers, String topic, DeliveryGuarantee guarantee) {
        return KafkaSink.<String>builder()
                .setBootstrapServers(servers)
                .setDeliveryGuarantee(guarantee)
                .setTransactionalIdPrefix(topic)
                .setProperty("client.id", topic)
                .setProperty("transaction.timeout.ms", "600000")
                .setRecordSerializer(KafkaRecordSerializationSchema.<String>builder()
                        .setTopic(topic)
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .build();
    }
}
