package dev.waybill.internal.net;

import dev.waybill.internal.net.channel.Outgoing;
import dev.waybill.internal.net.channel.Transport;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes the requests of one socket as frames, in order.
 *
 * <p>A write never reaches beyond the end of a frame, and each frame is reported before the next is begun. So whenever
 * the socket is closed, even from inside such a report, no unreported frame has left whole.
 */
final class FrameWriter {
    private final String clientId;
    private final Pipeline pipeline;
    private final Queue<RoundTrip<?>> unwritten = new ArrayDeque<>();

    /** What is left of the oldest unwritten request, once it has been begun. */
    private @Nullable Outgoing frame;

    private int frameBytes;
    private boolean endDue;

    FrameWriter(String clientId, Pipeline pipeline) {
        this.clientId = clientId;
        this.pipeline = pipeline;
    }

    void add(RoundTrip<?> trip) {
        unwritten.add(trip);
    }

    /** Ends the output once everything queued has been written. Call it once at most. */
    void finish() {
        endDue = true;
    }

    /** Lets go of all that is unwritten, so that the requests' buffers are not read again. */
    void discard() {
        unwritten.clear();
        frame = null;
        endDue = false;
    }

    /** Writes as much as the transport takes, and returns true if nothing is left. */
    boolean writeTo(Transport transport) throws IOException {
        for (RoundTrip<?> trip = unwritten.peek(); trip != null; trip = unwritten.peek()) {
            if (frame == null) {
                frame = trip.encode(pipeline.nextCorrelationId(), clientId);
                frameBytes = frame.remaining();
            }
            if (!transport.write(frame)) {
                return false;
            }
            frame = null;
            pipeline.written(unwritten.remove(), frameBytes);
        }
        if (endDue) {
            endDue = !transport.endOutput();
        }
        return !endDue;
    }
}
