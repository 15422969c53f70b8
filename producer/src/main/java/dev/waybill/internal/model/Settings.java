package dev.waybill.internal.model;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The producer's configuration, checked and in the units that the code uses. {@link SettingsReader} makes it. */
public record Settings(
        String clientId,
        Delivery delivery,
        Batching batching,
        Partitioning partitioning,
        Metadata metadata,
        Connections connections,
        @Nullable Spool spool) {

    /** Stands for a batching setting that the user left to Waybill. */
    public static final int AUTOMATIC = -1;

    /**
     * What is promised for a record.
     *
     * @param acks 0, 1, or -1 for all
     * @param minCopies 0 if no check was asked for
     */
    public record Delivery(
            short acks,
            boolean idempotent,
            int retries,
            Backoff retryBackoff,
            long timeoutNs,
            long maxBlockNs,
            boolean stopOnFailure,
            int minCopies,
            @Nullable String transactionalId,
            int transactionTimeoutMs) {

        /** How long {@code send} may wait, which is never past the record's deadline. */
        public long sendWaitNs() {
            return Math.min(maxBlockNs, timeoutNs);
        }
    }

    /**
     * How records are packed.
     *
     * @param batchBytes {@code batch.size}, or {@link #AUTOMATIC}
     * @param lingerNs {@code linger.ms}, or {@link #AUTOMATIC}
     * @param recordBytes the largest record that is accepted
     * @param requestBytes the size up to which batches are gathered in one request
     */
    public record Batching(
            int batchBytes,
            long lingerNs,
            int recordBytes,
            int requestBytes,
            long memoryBytes,
            String compression,
            int compressionLevel) {
        /** Whether {@code max.request.size} is unset. When it is set, it limits records and requests alike. */
        public boolean isRequestSizeAutomatic() {
            return requestBytes != recordBytes;
        }
    }

    /**
     * How a record without a partition gets one.
     *
     * @param availabilityTimeoutNs how long a partition may be stalled before it is avoided; 0 for half a second
     * @param preferredRack null unless partitioning is rack-aware
     */
    public record Partitioning(
            boolean ignoreKeys,
            boolean adaptive,
            long availabilityTimeoutNs,
            @Nullable String preferredRack) {}

    /** How the cluster's layout is learnt. */
    public record Metadata(
            long maxAgeNs,
            long maxIdleNs,
            boolean rebootstrap,
            long rebootstrapAfterNs,
            boolean checkCluster,
            boolean createTopics) {}

    /** The spool's folder, and all that it may take there. */
    public record Spool(Path dir, long maxBytes) {
        private static final int LARGEST_RECORD_BYTES = 256 << 20;

        /** The largest record that it can both hold and move. */
        public int largestRecordBytes() {
            return (int) Math.min(maxBytes / 4, LARGEST_RECORD_BYTES);
        }
    }

    /**
     * How connections are made and given up.
     *
     * @param mostPerBroker the most that carry records to one broker
     * @param demandPeriodNs over how long the need for another of those is judged
     */
    public record Connections(
            int maxInFlight,
            int mostPerBroker,
            long demandPeriodNs,
            int requestTimeoutMs,
            Backoff reconnectBackoff,
            Backoff setupTimeout,
            long maxIdleNs) {}
}
