package dev.waybill.internal.buffer;

import dev.waybill.delivery.TopicWriter;

/** The ways into the {@link RecordAppender}, and what differs between them. */
public enum AppendMode {
    /** {@code send}. The bookkeeping is a callback's entry, in arrays that may be half empty. */
    SEND(true, 56),

    /** {@code sendAsync}, whose future and callback are ours and live until that has run. */
    SEND_ASYNC(false, 56 + 48),

    /** A {@link TopicWriter}, which keeps an id for each record. */
    WRITER(true, 24),

    /** A record of {@code sendAsync} that was accepted while its topic was not known, and cannot be refused now. */
    ROUTED_LATE(false, 56 + 48);

    /** Whether the caller may be made to wait for metadata and for room. */
    final boolean blocks;

    /** The bytes that a record with a callback or listener keeps alive beyond its own. */
    final int bookkeepingBytes;

    AppendMode(boolean blocks, int bookkeepingBytes) {
        this.blocks = blocks;
        this.bookkeepingBytes = bookkeepingBytes;
    }
}
