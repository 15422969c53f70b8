package dev.waybill.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds today's listings, which {@link PublicApiTest} holds to the code, against those of the last release. */
class ReleasedApiTest {
    private static final Path RELEASED = Path.of("released");

    static String[] listings() {
        return RELEASED.toFile().list((folder, name) -> name.endsWith(".api"));
    }

    @ParameterizedTest
    @MethodSource("listings")
    void nothingThatWasReleasedIsBroken(String listing) throws IOException {
        String released = Files.readString(RELEASED.resolve(listing));

        assertThat(Compatibility.breaks(released, Files.readString(Path.of(listing))))
                .as("breaks of the released API")
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delivery.Health$Stall extends       | delivery.Stall extends              | Health$Stall is gone
            public void flush();                | public void drain();                | lost or changed void flush()
            public void flush();                | public int flush();                 | lost or changed void flush()
            public void flush();                | protected void flush();             | lost or changed void flush()
            public void flush();                | public static void flush();         | lost or changed void flush()
            FlushReport(long, long, long, long) | FlushReport(long, long, long)       | lost or changed
            public abstract class               | public final class                  | has become public final
            implements org.apache               | implements other                    | has the supertypes
            delivery.TopicWriter {              | delivery.TopicWriter extends Sink { | has the supertypes
            delivery.TopicWriter {              | delivery.TopicWriter {~public abstract void x(); | new abstract method void x()
            java.lang.Exception {               | java.lang.Exception {~public abstract void x();  | new abstract method void x()
            """)
    void aBreakIsFound(String old, String replacement, String expected) throws IOException {
        assertThat(Compatibility.breaks(producer(), edited(old, replacement)))
                .singleElement()
                .asString()
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delivery.TopicWriter {       | delivery.TopicWriter {~public default void x();
            public void flush();         | public void flush();~public void flush(int);
            public abstract int attempts | public int attempts
            producer.Producer<K, V> {    | producer.Producer<K, V>, java.util.function.BiConsumer<K, V> {
            """)
    void anAdditionIsNoBreak(String old, String replacement) throws IOException {
        assertThat(Compatibility.breaks(producer(), edited(old, replacement))).isEmpty();
    }

    /** The producer's released listing with one change, in which {@code ~} starts a new member. */
    private static String edited(String old, String replacement) throws IOException {
        assertThat(producer()).contains(old);
        return producer().replace(old, replacement.replace("~", "\n  "));
    }

    private static String producer() throws IOException {
        return Files.readString(RELEASED.resolve("waybill-producer.api"));
    }
}
