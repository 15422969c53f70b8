package dev.waybill.schema;

/** No schema could be settled. The message is for the user and holds no secret; nor is there a cause that could. */
public final class SchemaException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Where the fault lies. */
    public enum Kind {
        /** A property is wrong, TLS cannot be agreed, or the address is not a registry's. */
        CONFIGURATION,
        /** The schema is missing, invalid, not registered, or refused by the registry. */
        SCHEMA,
        /** The registry cannot be reached, or answers with an error of its own. */
        DOWN,
        /** The registry took the connection and did not answer in time. */
        SLOW,
        /** The registry refused the login, or the login lacks a right. */
        LOGIN_REFUSED
    }

    private final Kind kind;

    /** Control characters in the message, which may quote a schema or a server, become spaces. */
    public SchemaException(Kind kind, String message) {
        super(message.replaceAll("[\\p{Cc}\\p{Cf}]+", " "));
        this.kind = kind;
    }

    /** A fault of kind {@link Kind#SCHEMA}. */
    public SchemaException(String message) {
        this(Kind.SCHEMA, message);
    }

    /** Where the fault lies. */
    public Kind kind() {
        return kind;
    }
}
