package dev.waybill.internal.net;

import dev.waybill.internal.net.channel.Outgoing;
import dev.waybill.internal.wire.Frames;
import dev.waybill.internal.wire.Request;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** A request on a connection, and who hears of its progress. */
record RoundTrip<R>(Request<R> request, short version, Runnable onWritten, Consumer<? super R> onReply) {
    Outgoing encode(int correlationId, String clientId) {
        return new Outgoing(Frames.encode(request, version, correlationId, clientId));
    }

    /** Decodes the reply, and returns what delivers it. Only the first can be the peer's fault. */
    Runnable decode(int correlationId, ByteBuffer frame) {
        R reply = Frames.decode(request, version, correlationId, frame);
        return () -> onReply.accept(reply);
    }
}
