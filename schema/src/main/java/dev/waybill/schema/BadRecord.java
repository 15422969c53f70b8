package dev.waybill.schema;

/**
 * One record cannot be encoded; the encoder is still good for the next. The message is one line without control
 * characters, and its words before the first colon are the same for all problems of one kind. There may be millions, so
 * it has no stack trace.
 */
public final class BadRecord extends Exception {
    private static final long serialVersionUID = 1L;

    BadRecord(String problem) {
        super(problem, null, false, false);
    }
}
