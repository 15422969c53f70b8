package dev.waybill.simulation.world;

/** The producer broke a promise, or a rule of the protocol. */
public final class Violation extends AssertionError {
    private static final long serialVersionUID = 1L;

    public Violation(String message, Throwable cause) {
        super(message, cause);
    }

    Violation(String message) {
        super(message);
    }
}
