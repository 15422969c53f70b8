package dev.waybill.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The limit on a string in Kafka's protocol. A broker answers a longer one by closing the connection, which looks like
 * a fault to retry, so the application's strings are checked before they reach a request.
 */
public final class StringLimit {
    /** Completes a sentence about a string that does not {@link #fits fit}. */
    public static final String TOO_LONG = " is longer than the " + Short.MAX_VALUE + " bytes that Kafka allows";

    private StringLimit() {}

    public static boolean fits(String text) {
        return text.getBytes(UTF_8).length <= Short.MAX_VALUE;
    }
}
