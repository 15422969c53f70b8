package dev.waybill.agent;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What follows the jar's name in the flag: {@code exclude=audit-*,billing}.
 *
 * @param excluded patterns of client ids, in which {@code *} stands for any text
 * @param problem why the text could not be read, or null
 */
record Options(List<String> excluded, @Nullable String problem) {
    static Options parse(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return new Options(List.of(), null);
        }
        String[] option = text.split("=", -1);
        if (option.length != 2 || !option[0].strip().equalsIgnoreCase("exclude")) {
            return new Options(
                    List.of(),
                    "The agent's options, '" + text + "', are not of the form exclude=CLIENT_ID,CLIENT_ID,...");
        }
        return new Options(
                Arrays.stream(option[1].split("[,;]"))
                        .map(String::strip)
                        .filter(pattern -> !pattern.isEmpty())
                        .toList(),
                null);
    }

    /** Options that cannot be read may have been meant to exclude any producer, so they exclude all. */
    Optional<String> reasonToLeave(String clientId) {
        if (problem != null) {
            return Optional.of("the agent's options cannot be read");
        }
        return excluded.stream()
                .filter(pattern -> matches(pattern, clientId))
                .findFirst()
                .map(pattern -> "its client.id matches exclude=" + pattern);
    }

    private static boolean matches(String pattern, String clientId) {
        return clientId.matches(
                Arrays.stream(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*", "(?s)", "")));
    }
}
