package dev.waybill.cli.shell;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.HexFormat;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns data and exceptions into words that are safe to show. */
public final class Text {
    private static final int MOST_CAUSES = 8;

    private Text() {}

    /** Spells out, as JSON would, each character that could move the cursor, recolour or reorder the line. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (Character.isISOControl(c) || rearrangesText(c)) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        safe.append(c);
                    }
                }
            }
        }
        return safe.toString();
    }

    /** Unicode's line separators and its overrides of writing direction. */
    private static boolean rearrangesText(char c) {
        return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    /** A stray argument as it may be shown: whatever follows an {@code =} could be a password. */
    public static String withoutValue(String argument) {
        int equals = argument.indexOf('=');
        return equals < 0 ? argument : argument.substring(0, equals) + "=...";
    }

    /** One line for an exception: its message, then what each cause adds to it. */
    public static String describe(Throwable problem) {
        StringBuilder line = new StringBuilder();
        Throwable link = problem;
        for (int depth = 0; link != null && depth < MOST_CAUSES; depth++, link = link.getCause()) {
            String words = ownWords(link);
            if (line.indexOf(words) < 0) {
                line.append(line.isEmpty() ? "" : ": ").append(words);
            }
        }
        return line.toString();
    }

    private static String ownWords(Throwable link) {
        if (link instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (link instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (link instanceof FileSystemException fileProblem && fileProblem.getReason() != null) {
            return fileProblem.getReason();
        }
        String message = link.getMessage();
        Throwable cause = link.getCause();
        boolean wrapper = link instanceof ExecutionException || link instanceof CompletionException;
        if (cause != null && (wrapper || message == null || message.equals(cause.toString()))) {
            return "";
        }
        return message == null ? link.getClass().getSimpleName() : message;
    }
}
