package dev.waybill.simulation.spool;

/** Unwinds a thread of a process that has died. */
final class Crash extends Error {
    private static final long serialVersionUID = 1L;

    Crash() {
        super("The process has died", null, false, false);
    }
}
