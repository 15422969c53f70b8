package dev.waybill.cli.shell;

/** Wrong usage or configuration, found before anything was sent. The user sees its message and exit status 2. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The message names the cause and, where there is one, the flag that cures it. */
    public UsageException(String message) {
        super(message);
    }

    /** The cause's own words are shown after the message. */
    public UsageException(String message, Throwable cause) {
        super(message, cause);
    }
}
