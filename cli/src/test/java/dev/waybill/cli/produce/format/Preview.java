package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.support.Run;
import java.util.List;
import java.util.stream.Stream;

/** A dry run, which shows what a format makes of an input without a broker. */
record Preview(Run run) {
    static Preview of(String input, String... flags) {
        return of(input.getBytes(UTF_8), flags);
    }

    static Preview of(byte[] input, String... flags) {
        return new Preview(Run.piping(
                input,
                Stream.concat(Stream.of("produce", "--dry-run"), Stream.of(flags))
                        .toArray(String[]::new)));
    }

    /** The envelopes, with ' for " and ` for an escaped ", which keeps expectations readable. */
    List<String> records() {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(line -> line.replace("\\\"", "`").replace('"', '\''))
                .toList();
    }

    /** The values alone, with ' for ". */
    List<String> values() {
        return records().stream()
                .map(record -> record.substring(record.lastIndexOf("'value':'") + 9, record.length() - 2)
                        .replace('`', '\''))
                .toList();
    }

    String summary() {
        return run.out().substring(Math.max(0, run.out().indexOf("dry run: ")));
    }

    String notices() {
        return run.err();
    }

    int status() {
        return run.status();
    }
}
