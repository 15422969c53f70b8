package dev.waybill.simulation.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the simulation can fail: it compiles the spool with one mistake at a time, and expects a seed to find it. */
@Tag("slow")
class PlantedMistakesTest {
    private static final int SEEDS = 2_000;

    /** Where the mistake goes, what it replaces with what, and a pattern for the violations that it leads to. */
    enum Mistake {
        MISSING_SYNC(
                "spool/log/SegmentWriter",
                "file.sync();\n        if (syncedLength == 0)",
                "if (syncedLength == 0)",
                "is lost|duplicates"),
        MISSING_SYNC_OF_THE_FOLDER("spool/log/SegmentWriter", "disk.syncFolder();", "", "is lost|duplicates"),
        REGROUPED_RESEND(
                "spool/PartitionFeed",
                "this.recovered = queue.progress();",
                "context.log.setProgress(queue, queue.progress().withNumbered(List.of())); this.recovered = queue.progress();",
                "duplicates"),
        RESEND_OF_MORE_RECORDS_UNDER_THE_OLD_NUMBERS(
                "spool/PartitionFeed",
                "batch.first(), batch.count(), Integer.MAX_VALUE);\n        if (content.builder().count() == batch.count())",
                "batch.first(), batch.count() + 1, Integer.MAX_VALUE);\n        if (content.builder().count() >= batch.count())",
                "duplicates|want of a proof"),
        SENDING_BEFORE_THE_NUMBERS_ARE_SYNCED(
                "spool/PartitionFeed",
                "unsynced.add(new Unsynced(batch, content));",
                "unsynced.add(new Unsynced(batch, content)); synced();",
                "duplicates"),
        BLIND_RESEND_TO_A_BROKER_THAT_FORGOT(
                "engine/spool/NumberedBatches",
                "SEARCH_AFTER_MS = 60_000",
                "SEARCH_AFTER_MS = Long.MAX_VALUE",
                "duplicates"),
        TRUSTING_A_COMPACTED_LOG(
                "engine/spool/LogSearch", "if (header.baseOffset() > next)", "if (false)", "duplicates"),
        NEW_RECORDS_OVERTAKE_THE_BACKLOG(
                "spool/PartitionFeed", "first >= topic.heldFrom()", "false", "is lost|overtaken"),
        WRITING_ON_AFTER_A_FAILED_SYNC(
                "spool/log/SpoolLog",
                "abandonSegment();\n            throw failure;",
                "throw failure;",
                "after its sync failed"),
        NOT_WRITTEN_AFTER_A_FAILED_SYNC(
                "spool/Intake",
                "endWrite(batch -> fail(batch, cause, Failure.after(Outcome.UNKNOWN,",
                "endWrite(batch -> fail(batch, cause, Failure.after(Outcome.NOT_WRITTEN,",
                "was not written"),
        NO_CHECKSUM(
                "spool/format/FrameReader",
                "intact ? FrameBodies",
                "true ? FrameBodies",
                "corrupt|changed|is lost|strayed");

        private final String file;
        private final String right;
        private final String wrong;
        private final String violation;

        Mistake(String file, String right, String wrong, String violation) {
            this.file = file;
            this.right = right;
            this.wrong = wrong;
            this.violation = violation;
        }
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theSimulationCatches(Mistake mistake, @TempDir Path dir) throws Exception {
        Path original = Path.of("src/main/java/dev/waybill/internal", mistake.file + ".java");
        String source = Files.readString(original).replace("\r\n", "\n");
        assertThat(source).containsOnlyOnce(mistake.right);
        Path planted =
                Files.writeString(dir.resolve(original.getFileName()), source.replace(mistake.right, mistake.wrong));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", dir.toString(), planted.toString()))
                .isZero();

        Constructor<?> simulation = new PlantedClasses(dir)
                .loadClass(SpoolSimulation.class.getName())
                .getDeclaredConstructor(long.class, Consumer.class);
        simulation.setAccessible(true);
        for (long seed = 0; seed < SEEDS; seed = seed < 0 ? -seed : -seed - 1) {
            Throwable thrown = catchThrowable(((Runnable) simulation.newInstance(seed, null))::run);
            if (thrown instanceof AssertionError
                    && Pattern.compile(mistake.violation)
                            .matcher(thrown.getMessage())
                            .find()) {
                System.out.println(mistake + " is caught by seed " + seed + ": " + thrown.getMessage());
                return;
            }
        }
        throw new AssertionError(mistake + " passes " + 2 * SEEDS + " seeds");
    }

    /** Loads the project's classes anew, and those in the folder in place of the real ones. */
    private static final class PlantedClasses extends ClassLoader {
        private final Path dir;

        PlantedClasses(Path dir) {
            super(PlantedMistakesTest.class.getClassLoader());
            this.dir = dir;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = name.startsWith("dev.waybill.") ? findLoadedClass(name) : super.loadClass(name, resolve);
            if (loaded != null) {
                return loaded;
            }
            String file = name.replace('.', '/') + ".class";
            try (InputStream in = Files.exists(dir.resolve(file))
                    ? Files.newInputStream(dir.resolve(file))
                    : getResourceAsStream(file)) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }
}
