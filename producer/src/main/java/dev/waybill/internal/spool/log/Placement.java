package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.QueueId;

/** Where a frame of records lies in its segment, without the records. */
record Placement(QueueId queue, long first, int count, long acceptedMs, int position, int bytes) {
    static Placement of(Frame.Records frame, int position, int end) {
        return new Placement(
                frame.queue(), frame.first(), frame.records().count(), frame.acceptedMs(), position, end - position);
    }
}
