package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Main;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.SharedKafka;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.jni.JniNativePty;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The prompt and the progress bar, in a real process on a pseudo-terminal. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@Execution(ExecutionMode.CONCURRENT)
class TerminalTest {
    private static final String UP = "\033OA";
    private static final String BACKSPACE = "\177";
    private static final String CTRL_D = "\004";

    @Test
    void thePromptAnswersEachLineAndTakesAPasteOfAnyLength() throws Exception {
        String topic = SharedKafka.newTopic(1);
        String odd = "it's !! \\n \"é\\";
        String pasted = "x".repeat(10_000);
        try (Screen screen = new Screen(Map.of(), into(topic, "--property", "parse.key=true"))) {
            screen.await("> ");
            screen.type("k\t" + odd + "?" + BACKSPACE + "\r");
            screen.await("partition 0, offset 0");
            screen.type("keyless\r");
            screen.await("not written: no tab after the key");
            screen.type("k\t" + pasted + "\rk\t" + pasted + "\rk\tagain\r");
            screen.await("offset 3");
            screen.type(UP + "\r");
            screen.await("offset 4");
            screen.type(CTRL_D);

            assertThat(screen.status()).isEqualTo(1);
            screen.await("5 written, 1 not written, 0 unknown");
            assertThat(screen.editsLines()).isTrue();
        }
        assertThat(committed(topic)).containsExactly(odd, pasted, pasted, "again", "again");
    }

    @Test
    void aSignalAtThePromptSendsNothingHalfTypedAndRestoresTheTerminal() throws Exception {
        String topic = SharedKafka.newTopic(1);
        try (Screen screen = new Screen(Map.of(), into(topic))) {
            screen.await("> ");
            screen.type("whole\rhalf");
            screen.await("half");

            screen.process.destroy();

            assertThat(screen.status()).isEqualTo(143);
            screen.await("1 written, 0 not written, 0 unknown");
            assertThat(screen.editsLines()).isTrue();
        }
        assertThat(committed(topic)).containsExactly("whole");
    }

    @Test
    void aFileGetsABarThatMakesWayForTheSummaryAndObeysNoColor(@TempDir Path folder) throws Exception {
        Path file = Files.write(folder.resolve("lines"), Loads.numbered(100));
        String[] load = into(SharedKafka.newTopic(1), "--rate", "60", file.toString());
        try (Screen screen = new Screen(Map.of("NO_COLOR", "1"), load)) {
            assertThat(screen.status()).isZero();
            screen.await("unknown in");

            assertThat(screen.text())
                    .contains("%", "records/s", "\r\033[K100 written")
                    .doesNotContainPattern("\033\\[[0-9;]*m");
        }
    }

    /** A process whose three streams are a pseudo-terminal, which starts out as a shell would leave it. */
    private static final class Screen implements AutoCloseable {
        private final JniNativePty pty;
        private final OutputStream keyboard;
        private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
        final Process process;

        Screen(Map<String, String> environment, String... args) throws IOException {
            pty = (JniNativePty) new JniTerminalProvider().open(cooked(), Size.of(100, 200));
            keyboard = pty.getMasterOutput();
            File device = new File(pty.getName());
            ProcessBuilder builder = Child.java(List.of("-Dwaybill.terminals=012", Main.class.getName()), args);
            builder.environment().put("TERM", "xterm");
            builder.environment().putAll(environment);
            process = builder.redirectInput(device)
                    .redirectOutput(device)
                    .redirectErrorStream(true)
                    .start();
            InputStream master = pty.getMasterInput();
            Thread reader = new Thread(() -> copy(master));
            reader.setDaemon(true);
            reader.start();
        }

        private static Attributes cooked() {
            Attributes attributes = new Attributes();
            attributes.setLocalFlag(Attributes.LocalFlag.ICANON, true);
            attributes.setLocalFlag(Attributes.LocalFlag.ECHO, true);
            attributes.setInputFlag(Attributes.InputFlag.ICRNL, true);
            attributes.setControlFlag(Attributes.ControlFlag.CS8, true);
            attributes.setControlChar(Attributes.ControlChar.VEOF, 4);
            attributes.setControlChar(Attributes.ControlChar.VERASE, 0177);
            return attributes;
        }

        private void copy(InputStream master) {
            try {
                master.transferTo(shown);
            } catch (IOException e) {
                // This is how the master of a closed pseudo-terminal says that there is no more.
            }
        }

        void type(String keys) throws IOException {
            keyboard.write(keys.getBytes(UTF_8));
            keyboard.flush();
        }

        String text() {
            return shown.toString(UTF_8);
        }

        void await(String words) {
            eventually().untilAsserted(() -> assertThat(text()).contains(words));
        }

        boolean editsLines() throws IOException {
            return pty.getAttr().getLocalFlag(Attributes.LocalFlag.ICANON);
        }

        int status() {
            return process.onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue();
        }

        @Override
        public void close() throws IOException {
            process.destroyForcibly();
            pty.close();
        }
    }
}
