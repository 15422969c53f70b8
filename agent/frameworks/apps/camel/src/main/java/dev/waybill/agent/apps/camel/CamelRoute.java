package dev.waybill.agent.apps.camel;

import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.kafka.KafkaProducer;
import org.apache.camel.impl.DefaultCamelContext;

/** Sends one record through Camel, and prints what its health check would be told. */
public final class CamelRoute {
    private CamelRoute() {}

    /** Takes the servers and a topic. */
    public static void main(String[] args) throws Exception {
        try (var camel = new DefaultCamelContext()) {
            camel.start();
            Endpoint endpoint = camel.getEndpoint("kafka:" + args[1] + "?clientId=camel&brokers=" + args[0]);
            var producer = (KafkaProducer) endpoint.createProducer();
            producer.start();
            Exchange exchange = endpoint.createExchange();
            exchange.getMessage().setBody("routed");
            producer.process(exchange);
            System.out.println("ready: " + producer.isReady());
            producer.stop();
        }
    }
}
