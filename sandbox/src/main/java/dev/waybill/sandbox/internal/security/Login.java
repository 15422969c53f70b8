package dev.waybill.sandbox.internal.security;

import java.util.List;

/** A user with a password, for one SASL mechanism. */
public record Login(String mechanism, String user, String password) {
    private static final List<String> MECHANISMS = List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");

    public Login {
        if (!MECHANISMS.contains(mechanism)) {
            // The value is not shown: with the arguments in the wrong order it is the password.
            throw new IllegalArgumentException(
                    "The mechanism is one of " + MECHANISMS + ". For another, add a listener and its settings");
        }
        if (user.isEmpty() || password.isEmpty()) {
            throw new IllegalArgumentException("A login needs a user and a password");
        }
    }

    public boolean isScram() {
        return !mechanism.equals("PLAIN");
    }

    String brokerJaas() {
        return jaas(isScram() ? "" : quoted("user_" + user) + "=" + quoted(password));
    }

    String clientJaas() {
        return jaas("username=" + quoted(user) + " password=" + quoted(password));
    }

    private String jaas(String options) {
        String module = isScram() ? "scram.ScramLoginModule" : "plain.PlainLoginModule";
        return "org.apache.kafka.common.security." + module + " required " + options + ";";
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    @Override
    public String toString() {
        return user + " (" + mechanism + ")";
    }
}
