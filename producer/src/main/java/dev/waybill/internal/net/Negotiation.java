package dev.waybill.internal.net;

import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.net.channel.SetupChannel;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Learns which versions a broker speaks, and that it is the broker we meant and recent enough. */
final class Negotiation {
    private static final String SOFTWARE_VERSION = softwareVersion();

    private final SetupChannel setupChannel;
    private final ApiVersions.Call call;
    private short version = Api.API_VERSIONS.maxVersion();

    Negotiation(SetupChannel setupChannel, @Nullable String clusterId) {
        this.setupChannel = setupChannel;
        call = new ApiVersions.Call(
                "waybill", SOFTWARE_VERSION, clusterId, setupChannel.endpoint().nodeId());
    }

    /** Asks the broker, in the version that it last accepted. */
    void run(Consumer<ApiVersions.Reply> then) {
        setupChannel.ask(call, version, reply -> onReply(reply, then));
    }

    private void onReply(ApiVersions.Reply reply, Consumer<ApiVersions.Reply> then) {
        if (reply.error() == ErrorCode.UNSUPPORTED_VERSION && version > 0) {
            version = (short) Math.max(0, reply.highest(Api.API_VERSIONS, version - 1));
            run(then);
        } else if (reply.error() == ErrorCode.REBOOTSTRAP_REQUIRED) {
            setupChannel.fail(new WrongBrokerException(setupChannel.endpoint().address() + " is no longer broker "
                    + call.nodeId() + " of cluster " + call.clusterId()));
        } else if (reply.error() != ErrorCode.NONE) {
            setupChannel.fail(new NetworkException(
                    setupChannel.endpoint() + " refused to say which versions it speaks: " + reply.error()));
        } else if (isUsable(reply)) {
            then.accept(reply);
        }
    }

    private boolean isUsable(ApiVersions.Reply reply) {
        for (Api api : List.of(Api.PRODUCE, Api.METADATA)) {
            if (reply.highest(api) < 0) {
                String advice =
                        reply.range(api) == null ? ": use the port of a broker's listener, not a controller's" : "";
                setupChannel.fail(new UnsupportedVersionException(
                        setupChannel.endpoint() + reply.mismatch(api, api.minVersion()) + advice));
                return false;
            }
        }
        return true;
    }

    /** Brokers refuse a version with any other characters, and a repackaged jar can carry any version. */
    private static String softwareVersion() {
        String version = Negotiation.class.getPackage().getImplementationVersion();
        return version != null && version.matches("\\p{Alnum}([\\p{Alnum}.-]*\\p{Alnum})?") ? version : "unknown";
    }
}
