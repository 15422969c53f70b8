package dev.waybill.simulation.cluster;

/**
 * One copy of a record in a log.
 *
 * @param unguarded the broker had lost the producer's state while this record was on its way, so it could tell neither
 *     a duplicate nor a gap
 */
public record Entry(Log log, long offset, int id, long producerId, Visibility visibility, boolean unguarded) {
    /** What a {@code read_committed} consumer makes of it. */
    public enum Visibility {
        VISIBLE,
        ABORTED,
        /** Its transaction never ended, which blocks such a consumer for ever. */
        HANGING,
        /** It was not replicated before the leader changed. */
        TRUNCATED
    }

    @Override
    public String toString() {
        return log + "@" + offset + " " + visibility;
    }
}
