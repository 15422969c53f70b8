package dev.waybill.bench.run;

/** A run whose figures must not be used: a driver died or hung, or the records do not add up. */
public final class InvalidRunException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidRunException(String message) {
        super(message);
    }
}
