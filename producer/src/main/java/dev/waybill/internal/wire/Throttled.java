package dev.waybill.internal.wire;

/** A reply that can report an exceeded quota. */
public interface Throttled {
    /** How long the broker will ignore this connection, or 0. The reply is valid either way. */
    int throttleMs();
}
