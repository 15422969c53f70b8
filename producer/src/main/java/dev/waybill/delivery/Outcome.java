package dev.waybill.delivery;

/** What became of a record that failed. */
public enum Outcome {
    /** The record is not in the log and never will be, so sending it again cannot duplicate it. */
    NOT_WRITTEN,

    /** Some attempt may have landed, or may still land. Sending the record again can duplicate it. */
    UNKNOWN
}
