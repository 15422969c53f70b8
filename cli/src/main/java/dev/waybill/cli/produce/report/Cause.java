package dev.waybill.cli.produce.report;

import dev.waybill.cli.shell.Text;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;

/**
 * Why a record failed.
 *
 * @param outcome whether it may be in the log all the same
 * @param kind equal for causes that differ only in particulars, so that the summary lists them once
 * @param words what the user reads
 */
public record Cause(Outcome outcome, String kind, String words) {
    private static final int LONGEST = 1000;

    /** Cuts words short that quote too much of the data. */
    public Cause {
        words = words.length() > LONGEST ? words.substring(0, words.offsetByCodePoints(LONGEST, -1)) + "..." : words;
    }

    /** Whether the record was over a limit on size, the producer's or the topic's. */
    boolean tooLarge() {
        return words.startsWith("too large") || words.contains("_TOO_LARGE") || words.contains("max.request.size");
    }

    /** A problem found here, before sending. Whatever follows a colon, or else a bracket, is a particular. */
    public static Cause local(String problem) {
        int colon = problem.indexOf(": ");
        int particulars = colon < 0 ? problem.indexOf(" (") : colon;
        return new Cause(
                Outcome.NOT_WRITTEN,
                withoutDigits(particulars < 0 ? problem : problem.substring(0, particulars)),
                problem);
    }

    /** The producer's verdict. An error that carries none was thrown before the record was accepted. */
    public static Cause of(Throwable error) {
        DeliveryFailure failure = DeliveryFailure.of(error).orElse(null);
        String words = Text.describe(error);
        String code = failure == null ? "" : failure.lastError().orElse("");
        if (!words.contains(code)) {
            words = code + ": " + words;
        }
        Outcome outcome = failure == null ? Outcome.NOT_WRITTEN : failure.outcome();
        return new Cause(outcome, outcome + withoutDigits(words), words);
    }

    private static String withoutDigits(String text) {
        StringBuilder rest = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isDigit(text.charAt(i))) {
                rest.append(text.charAt(i));
            }
        }
        return rest.toString();
    }
}
