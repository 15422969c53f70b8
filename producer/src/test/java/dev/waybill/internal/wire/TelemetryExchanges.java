package dev.waybill.internal.wire;

import dev.waybill.internal.wire.codec.Compression;
import org.apache.kafka.common.message.GetTelemetrySubscriptionsRequestData;
import org.apache.kafka.common.message.GetTelemetrySubscriptionsResponseData;
import org.apache.kafka.common.message.PushTelemetryRequestData;
import org.apache.kafka.common.message.PushTelemetryResponseData;

/** The {@link Exchanges} of client telemetry. */
final class TelemetryExchanges {
    private TelemetryExchanges() {}

    static Exchange<?> subscriptions(RandomValues any, short version) {
        var call = new GetTelemetrySubscriptions.Call(any.uuid());
        var wanted = new GetTelemetrySubscriptions.Subscription(
                any.count(), any.list(() -> (byte) any.below(9)), any.count(), any.count(), any.flag(), any.names());
        var reply = new GetTelemetrySubscriptions.Reply(any.error(), any.uuid(), wanted, any.count());
        return new Exchange<>(
                version,
                call,
                new GetTelemetrySubscriptionsRequestData().setClientInstanceId(call.clientInstanceId()),
                reply,
                new GetTelemetrySubscriptionsResponseData()
                        .setThrottleTimeMs(reply.throttleMs())
                        .setErrorCode(reply.error().code())
                        .setClientInstanceId(reply.clientInstanceId())
                        .setSubscriptionId(wanted.id())
                        .setAcceptedCompressionTypes(wanted.compressionIds())
                        .setPushIntervalMs(wanted.pushIntervalMs())
                        .setTelemetryMaxBytes(wanted.maxBytes())
                        .setDeltaTemporality(wanted.delta())
                        .setRequestedMetrics(wanted.prefixes()));
    }

    static Exchange<?> push(RandomValues any, short version) {
        var payload = new PushTelemetry.Payload(any.oneOf(Compression.values()), any.range());
        var call = new PushTelemetry.Call(any.uuid(), any.count(), any.flag(), payload);
        var reply = new PushTelemetry.Reply(any.error(), any.count());
        return new Exchange<>(
                version,
                call,
                new PushTelemetryRequestData()
                        .setClientInstanceId(call.clientInstanceId())
                        .setSubscriptionId(call.subscriptionId())
                        .setTerminating(call.terminating())
                        .setCompressionType((byte) payload.compression().id())
                        .setMetrics(payload.metrics().slice()),
                reply,
                new PushTelemetryResponseData()
                        .setThrottleTimeMs(reply.throttleMs())
                        .setErrorCode(reply.error().code()));
    }
}
