package dev.waybill.delivery;

/**
 * The verdicts that a producer has reached since its previous report, so that each record is counted as written, not
 * written or unknown in exactly one report. Threads that share a producer share that sequence of reports.
 *
 * @param written records acknowledged; inside a transaction this is provisional until the commit
 * @param notWritten records that failed as {@link Outcome#NOT_WRITTEN}, those that {@code send} refused among them
 * @param unknown records that failed as {@link Outcome#UNKNOWN}
 * @param pending records still without a verdict, which a later report will count
 */
public record FlushReport(long written, long notWritten, long unknown, long pending) {}
