package dev.waybill.schema.internal.avro;

import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.Numbers;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.Times;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Dates and times, from ISO 8601 text or from the number that Avro stores. */
final class TimeWriters {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private enum Unit {
        MILLISECONDS(1000),
        MICROSECONDS(1_000_000),
        NANOSECONDS(NANOS_PER_SECOND);

        final long perSecond;

        Unit(long perSecond) {
            this.perSecond = perSecond;
        }

        long count(long seconds, long nanos, JsonInput in) throws IOException, Mismatch {
            long nanosEach = NANOS_PER_SECOND / perSecond;
            if (nanos % nanosEach != 0) {
                throw in.mismatch("a time in whole " + name().toLowerCase(Locale.ROOT));
            }
            try {
                // Borrowing a second keeps the product in range for the earliest values.
                return seconds < 0
                        ? Math.addExact(Math.multiplyExact(seconds + 1, perSecond), nanos / nanosEach - perSecond)
                        : Math.addExact(Math.multiplyExact(seconds, perSecond), nanos / nanosEach);
            } catch (ArithmeticException e) {
                throw in.mismatch("a time from 1677 to 2262, which is all that nanoseconds in a long can hold");
            }
        }
    }

    private TimeWriters() {}

    /** Null if the logical type is no date or time. */
    static @Nullable ValueWriter of(String logicalType) {
        return switch (logicalType) {
            case "date" -> TimeWriters::date;
            case "time-millis" -> time(Unit.MILLISECONDS);
            case "time-micros" -> time(Unit.MICROSECONDS);
            case "timestamp-millis" -> timestamp(Unit.MILLISECONDS, Times::timestamp);
            case "timestamp-micros" -> timestamp(Unit.MICROSECONDS, Times::timestamp);
            case "timestamp-nanos" -> timestamp(Unit.NANOSECONDS, Times::timestamp);
            case "local-timestamp-millis" -> timestamp(Unit.MILLISECONDS, Times::localTimestamp);
            case "local-timestamp-micros" -> timestamp(Unit.MICROSECONDS, Times::localTimestamp);
            case "local-timestamp-nanos" -> timestamp(Unit.NANOSECONDS, Times::localTimestamp);
            default -> null;
        };
    }

    // The cells 20240131 and 0930 are not counts of days and milliseconds, so a date or time in a cell must be text.
    private static void date(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        long days = in.token().isNumeric()
                ? Numbers.whole(in, Integer.MIN_VALUE, Integer.MAX_VALUE, "a date in days since 1970")
                : Times.date(in).toEpochDay();
        Binary.writeLong(days, out);
    }

    private static ValueWriter time(Unit unit) {
        String expected = "a time in " + unit.name().toLowerCase(Locale.ROOT) + " since midnight";
        return (in, out) -> {
            if (in.token().isNumeric()) {
                Binary.writeLong(Numbers.whole(in, 0, 86_400 * unit.perSecond - 1, expected), out);
            } else {
                LocalTime time = Times.time(in);
                Binary.writeLong(unit.count(0, time.toNanoOfDay(), in), out);
            }
        };
    }

    private static ValueWriter timestamp(Unit unit, JsonInput.Reading<Instant> text) {
        String expected = "a timestamp in " + unit.name().toLowerCase(Locale.ROOT) + " since 1970";
        return (in, out) -> {
            if (in.token().isNumeric() || (in.isCell() && Numbers.isNumber(in.scalar()))) {
                Binary.writeLong(Numbers.whole(in, Long.MIN_VALUE, Long.MAX_VALUE, expected), out);
            } else {
                Instant time = text.read(in);
                Binary.writeLong(unit.count(time.getEpochSecond(), time.getNano(), in), out);
            }
        };
    }
}
