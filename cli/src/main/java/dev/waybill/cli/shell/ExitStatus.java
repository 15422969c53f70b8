package dev.waybill.cli.shell;

/** The exit statuses of every command. Scripts depend on them. */
public final class ExitStatus {
    /** Every record was acknowledged, or the command did what was asked. */
    public static final int OK = 0;

    /** Some record was not written or not readable, and none is in doubt. */
    public static final int FAILED = 1;

    /** Wrong usage or configuration; nothing was sent. */
    public static final int USAGE = 2;

    /** Some record's outcome is unknown. */
    public static final int UNKNOWN = 3;

    /** Nothing failed, and some records are still in the spool. */
    public static final int ON_DISK = 4;

    /** Stopped by SIGINT, which Ctrl-C sends. */
    public static final int INTERRUPTED = 130;

    /** Stopped by SIGTERM. */
    public static final int TERMINATED = 143;

    private ExitStatus() {}
}
