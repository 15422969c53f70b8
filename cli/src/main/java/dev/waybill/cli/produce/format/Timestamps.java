package dev.waybill.cli.produce.format;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a record's time: milliseconds since 1970, or ISO 8601. */
final class Timestamps {
    /** As seconds since 1970, this is in 2286; as milliseconds, in April 1970. */
    private static final long MOST_LIKE_SECONDS = 9_999_999_999L;

    /** The end of the year 9999. Larger numbers are microseconds or nanoseconds. */
    private static final long LATEST = 253_402_300_799_999L;

    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern SPACE_BEFORE_TIME = Pattern.compile("(?<=^\\d{4}-\\d\\d-\\d\\d) ");
    private static final DateTimeFormatter ISO_8601 = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ][XXX][XX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final @Nullable ZoneId zone;
    private final Consumer<String> notices;
    private boolean noticedSeconds;
    private boolean noticedOverlap;

    Timestamps(@Nullable ZoneId zone, Consumer<String> notices) {
        this.zone = zone;
        this.notices = notices;
    }

    long parse(@Nullable String field, long line) throws BadLine {
        String text = field == null ? "null" : field.strip();
        long millis;
        if (NUMBER.matcher(text).matches()) {
            millis = Long.parseLong(text);
            if (millis <= MOST_LIKE_SECONDS && !noticedSeconds) {
                noticedSeconds = true;
                notices.accept(looksLikeSeconds(line));
            }
        } else {
            millis = parseIso(text, line);
        }
        if (millis < 0 || millis > LATEST) {
            throw new BadLine("the timestamp is not between the years 1970 and 9999: " + text);
        }
        return millis;
    }

    /** A broker acknowledges such a record, and then deletes it as older than the topic's retention. */
    static String looksLikeSeconds(long line) {
        return "the timestamp on line " + line + " looks like seconds, but is sent as milliseconds: that is in 1970,"
                + " so the topic's retention may delete it at once";
    }

    private long parseIso(String text, long line) throws BadLine {
        try {
            TemporalAccessor parsed =
                    ISO_8601.parse(SPACE_BEFORE_TIME.matcher(text).replaceFirst("T"));
            LocalDateTime local = parsed.isSupported(ChronoField.HOUR_OF_DAY)
                    ? LocalDateTime.from(parsed)
                    : LocalDate.from(parsed).atStartOfDay();
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            return local.toInstant(offset == null ? offsetAt(local, text, line) : offset)
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadLine("the timestamp is neither milliseconds since 1970 nor ISO 8601, such as"
                    + " 2024-03-31T09:30:00Z: \"" + text + "\"");
        }
    }

    private ZoneOffset offsetAt(LocalDateTime local, String text, long line) throws BadLine {
        if (zone == null) {
            throw new BadLine("the timestamp has no offset, so it needs --time-zone, such as UTC: " + text);
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new BadLine("the timestamp is a time that the clocks of " + zone + " skipped: " + text);
        }
        if (offsets.size() > 1 && !noticedOverlap) {
            noticedOverlap = true;
            notices.accept("the time on line " + line + " occurs twice in " + zone
                    + "; it and any others like it are taken as the earlier");
        }
        return offsets.get(0);
    }
}
