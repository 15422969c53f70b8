package dev.waybill.internal.metrics.telemetry;

import java.util.Map;

/**
 * Writes OpenTelemetry's {@code MetricsData} in the shape that KafkaProducer gives it, which receivers may count on:
 * each data point has a resource, a scope and a metric to itself. The constants are the schema's field numbers.
 */
final class OtlpWriter {
    private static final int DATA_RESOURCE_METRICS = 1;
    private static final int RESOURCE = 1;
    private static final int RESOURCE_ATTRIBUTES = 1;
    private static final int SCOPE_METRICS = 2;
    private static final int SCOPE_METRIC = 2;
    private static final int METRIC_NAME = 1;
    private static final int METRIC_GAUGE = 5;
    private static final int METRIC_SUM = 7;
    private static final int DATA_POINTS = 1;
    private static final int SUM_TEMPORALITY = 2;
    private static final int SUM_IS_MONOTONIC = 3;
    private static final int POINT_START_TIME = 2;
    private static final int POINT_TIME = 3;
    private static final int POINT_AS_DOUBLE = 4;
    private static final int POINT_AS_INT = 6;
    private static final int POINT_ATTRIBUTES = 7;
    private static final int ATTRIBUTE_KEY = 1;
    private static final int ATTRIBUTE_VALUE = 2;
    private static final int STRING_VALUE = 1;

    private static final int TEMPORALITY_DELTA = 1;
    private static final int TEMPORALITY_CUMULATIVE = 2;

    private final ProtobufWriter data = new ProtobufWriter();
    private final ProtobufWriter resource;
    private final long timeNs;

    /** Times are nanoseconds since 1970. */
    OtlpWriter(Map<String, String> resourceAttributes, long timeNs) {
        this.resource = attributes(RESOURCE_ATTRIBUTES, resourceAttributes);
        this.timeNs = timeNs;
    }

    void gauge(String name, Map<String, String> attributes, Number value) {
        add(name, METRIC_GAUGE, new ProtobufWriter().message(DATA_POINTS, point(attributes, value)));
    }

    void sum(String name, Map<String, String> attributes, double value, long startTimeNs, boolean delta) {
        ProtobufWriter sum = new ProtobufWriter()
                .message(DATA_POINTS, point(attributes, value).fixed64(POINT_START_TIME, startTimeNs))
                .varint(SUM_TEMPORALITY, delta ? TEMPORALITY_DELTA : TEMPORALITY_CUMULATIVE)
                .varint(SUM_IS_MONOTONIC, 1);
        add(name, METRIC_SUM, sum);
    }

    byte[] toByteArray() {
        return data.toByteArray();
    }

    private void add(String name, int kind, ProtobufWriter points) {
        ProtobufWriter metric = new ProtobufWriter().string(METRIC_NAME, name).message(kind, points);
        ProtobufWriter scope = new ProtobufWriter().message(SCOPE_METRIC, metric);
        data.message(
                DATA_RESOURCE_METRICS,
                new ProtobufWriter().message(RESOURCE, resource).message(SCOPE_METRICS, scope));
    }

    private ProtobufWriter point(Map<String, String> attributes, Number value) {
        ProtobufWriter point = attributes(POINT_ATTRIBUTES, attributes).fixed64(POINT_TIME, timeNs);
        return value instanceof Long || value instanceof Integer
                ? point.fixed64(POINT_AS_INT, value.longValue())
                : point.fixed64(POINT_AS_DOUBLE, Double.doubleToLongBits(value.doubleValue()));
    }

    private static ProtobufWriter attributes(int field, Map<String, String> attributes) {
        var message = new ProtobufWriter();
        attributes.forEach((key, value) -> {
            ProtobufWriter text = new ProtobufWriter().string(STRING_VALUE, value);
            message.message(
                    field, new ProtobufWriter().string(ATTRIBUTE_KEY, key).message(ATTRIBUTE_VALUE, text));
        });
        return message;
    }
}
