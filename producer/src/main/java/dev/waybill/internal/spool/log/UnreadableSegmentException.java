package dev.waybill.internal.spool.log;

import java.io.IOException;

/** A segment could not be read for a copy, which says nothing against writing to another. */
public final class UnreadableSegmentException extends IOException {
    private static final long serialVersionUID = 1L;

    UnreadableSegmentException(Segment segment, IOException cause) {
        super(segment.name + ": " + cause, cause);
    }
}
