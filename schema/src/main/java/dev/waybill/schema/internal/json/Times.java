package dev.waybill.schema.internal.json;

import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Reads ISO 8601 dates and times, and the spelling that databases export: a space for the T, and an offset of hours
 * alone. {@code DateTimeFormatter} would take longer over one timestamp than the rest of a record takes.
 */
public final class Times {
    public static final String DATE = "a date such as 2024-01-31";
    public static final String TIME = "a time such as 09:30:00";
    public static final String TIMESTAMP = "a timestamp such as 2024-01-31T09:30:00Z";
    public static final String LOCAL_TIMESTAMP = "a timestamp without an offset, such as 2024-01-31T09:30:00";

    private final String text;
    private int at;

    private Times(JsonInput in) throws IOException {
        this.text = in.isString() ? in.scalar() : "";
    }

    public static LocalDate date(JsonInput in) throws IOException, Mismatch {
        try {
            Times times = new Times(in);
            return times.ending(times.readDate());
        } catch (DateTimeException e) {
            throw in.mismatch(DATE);
        }
    }

    public static LocalTime time(JsonInput in) throws IOException, Mismatch {
        try {
            Times times = new Times(in);
            return times.ending(times.readTime());
        } catch (DateTimeException e) {
            throw in.mismatch(TIME);
        }
    }

    /** A date and time without an offset, as if it were in UTC. */
    public static Instant localTimestamp(JsonInput in) throws IOException, Mismatch {
        try {
            Times times = new Times(in);
            return times.ending(times.readDateTime()).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw in.mismatch(LOCAL_TIMESTAMP);
        }
    }

    /** A date and time with an offset, or without one if the input's rules name a zone. */
    public static Instant timestamp(JsonInput in) throws IOException, Mismatch {
        try {
            Times times = new Times(in);
            LocalDateTime local = times.readDateTime();
            return local.toInstant(times.at == times.text.length() ? offsetInZone(local, in) : times.readOffset());
        } catch (DateTimeException e) {
            throw in.mismatch(TIMESTAMP);
        }
    }

    private static ZoneOffset offsetInZone(LocalDateTime local, JsonInput in) throws IOException, Mismatch {
        ZoneId zone = in.rules().zone();
        if (zone == null) {
            throw in.mismatch("a timestamp with an offset such as Z or +01:00 (or give --time-zone)");
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw in.mismatch("a timestamp with an offset, since the clocks of " + zone
                    + (offsets.isEmpty() ? " skip this time" : " show this time twice"));
        }
        return offsets.get(0);
    }

    private LocalDate readDate() {
        return LocalDate.of(digits(4), digitsAfter('-'), digitsAfter('-'));
    }

    private LocalDateTime readDateTime() {
        LocalDate date = readDate();
        require(take('T') || take(' ') || take('t'));
        return date.atTime(readTime());
    }

    private LocalTime readTime() {
        int hour = digits(Numbers.afterDigits(text, at) == at + 1 ? 1 : 2);
        int minute = digitsAfter(':');
        if (!take(':')) {
            return LocalTime.of(hour, minute);
        }
        int second = digits(2);
        int nanos = 0;
        if (take('.') || take(',')) {
            int count = Numbers.afterDigits(text, at) - at;
            require(count >= 1 && count <= 9);
            nanos = digits(count);
            for (int i = count; i < 9; i++) {
                nanos *= 10;
            }
        }
        return LocalTime.of(hour, minute, second, nanos);
    }

    private ZoneOffset readOffset() {
        String offset = text.substring(text.charAt(at) == ' ' ? at + 1 : at);
        return switch (offset) {
            case "Z", "z", "UTC" -> ZoneOffset.UTC;
            default -> ZoneOffset.of(offset);
        };
    }

    private int digitsAfter(char separator) {
        require(take(separator));
        return digits(2);
    }

    private int digits(int count) {
        int value = 0;
        for (int end = at + count; at < end; at++) {
            require(at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9');
            value = value * 10 + text.charAt(at) - '0';
        }
        return value;
    }

    private boolean take(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private <T> T ending(T value) {
        require(at == text.length());
        return value;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new DateTimeException("malformed");
        }
    }
}
