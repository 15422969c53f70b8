package dev.waybill.internal.wire.batch;

/** The id and epoch under which a broker counts a producer's sequence numbers. */
public record ProducerId(long id, short epoch) {
    /** What a producer without idempotence sends. */
    public static final ProducerId NONE = new ProducerId(-1, (short) -1);
}
