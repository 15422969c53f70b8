package dev.waybill.internal.buffer;

/** What one partition, or one topic's unrouted records, holds of the {@link MemoryBudget}. */
final class MemoryAccount {
    /** Guarded by the budget. */
    long heldBytes;

    /** Whether what it holds is not moving, so that more of it would only keep others out. */
    volatile boolean stalled;
}
