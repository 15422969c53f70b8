package dev.waybill.cli.produce;

import static dev.waybill.cli.produce.Loads.committed;
import static dev.waybill.cli.produce.Loads.eventually;
import static dev.waybill.cli.produce.Loads.into;
import static dev.waybill.cli.produce.Loads.logged;
import static dev.waybill.cli.produce.Loads.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.produce.Loads.Pipe;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.support.Child;
import dev.waybill.cli.support.Run;
import dev.waybill.cli.support.SharedKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class AtomicTest {
    @Test
    void nothingIsVisibleUntilEverythingIs() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Pipe pipe = new Pipe(String.join("\n", numbered(1000)) + "\n")) {
            Run run = Run.start(pipe.in, into(topic, "--atomic"));
            eventually().until(() -> logged(topic).size() == 1000);
            assertThat(committed(topic)).isEmpty();

            pipe.end();

            assertThat(run.status()).as("%s", run).isZero();
            assertThat(run.out()).startsWith("1000 written, 0 not written, 0 unknown");
            assertThat(committed(topic)).isEqualTo(numbered(1000));
        }
    }

    @Test
    void aBadLineAbortsIt() {
        String topic = SharedKafka.newTopic(1);

        Run run = Run.piping("a\t1\nbad\nb\t2\n", into(topic, "--atomic", "--property", "parse.key=true"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("0 written, 3 not written, 0 unknown", "at line 2: no tab");
        assertOnlyLaterLoadsAreVisible(topic);
    }

    @Test
    void aRefusedRecordAbortsItAndIsToldFromItsNeighbours() {
        String topic = SharedKafka.newTopic(1, Map.of("cleanup.policy", "compact"));

        Run run = Run.piping("a:1\nb:2\nkeyless\nc:3\n", into(topic, "--atomic", "-K:"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains("0 written, 4 not written, 0 unknown", "1 failed, at line 3", "3 failed, first at line 1");
        assertOnlyLaterLoadsAreVisible(topic);
    }

    @Test
    void aSignalAbortsIt() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Pipe pipe = new Pipe("a\n")) {
            Run run = Run.start(pipe.in, into(topic, "--atomic"));
            eventually().until(() -> logged(topic).size() == 1);

            run.signal(ExitStatus.TERMINATED);
            pipe.end();

            assertThat(run.status()).isEqualTo(143);
            assertThat(run.out()).contains("0 written, 1 not written, 0 unknown");
        }
        assertOnlyLaterLoadsAreVisible(topic);
    }

    @Test
    void anUnansweredCommitIsUnknown() {
        String topic = SharedKafka.newTopic(1);
        // The first transaction on a broker creates its log, which must not be left to the short timeout below.
        Run.piping("a\n", into(topic, "--atomic"));
        try (Fault held =
                SharedKafka.get().proxy().client(topic).api(Api.END_TXN).holdReply()) {
            Run run = Run.piping("b\nc\n", into(topic, "--atomic", "--max-block-ms", "4000"));

            assertThat(held.hits()).isPositive();
            assertThat(run.status()).isEqualTo(3);
            assertThat(run.out()).contains("0 written, 0 not written, 2 unknown", "the commit was not answered");
        }
    }

    @Test
    void beingFencedAfterAnUnansweredCommitIsUnknownToo() {
        String topic = SharedKafka.newTopic(1);
        Run run;
        try (Fault lost =
                SharedKafka.get().proxy().client(topic).api(Api.END_TXN).dropReply()) {
            run = Run.start(new ByteArrayInputStream(new byte[] {'a'}), into(topic, "--transactional-id", topic));
            lost.awaitHit();
            Run.piping("b", into(topic, "--transactional-id", topic, "-X", "client.id=rival"));
        }

        assertThat(run.status()).as("%s", run).isEqualTo(3);
        assertThat(committed(topic)).containsExactly("a", "b");
    }

    @Test
    void theIdThatAKilledRunPrintedAbortsItsTransaction() throws IOException {
        String topic = SharedKafka.newTopic(1);
        try (Child child = Child.waybill(into(topic, "--atomic"))) {
            child.type("lost\n");
            eventually().until(() -> logged(topic).size() == 1);
            child.kill();
            Run again = Run.piping("behind it\n", into(topic, "--atomic"));
            assertThat(again.status()).isZero();
            assertThat(committed(topic)).isEmpty();
            Matcher id = Pattern.compile("--transactional-id (\\S+)").matcher(child.err());
            assertThat(id.find()).isTrue();
            assertThat(again.err()).contains("holds read_committed consumers back", id.group() + " < /dev/null");

            Run cleanUp = Run.waybill(into(topic, "--transactional-id", id.group(1)));

            assertThat(cleanUp.status()).isZero();
            assertThat(cleanUp.err()).doesNotContain("holds");
            eventually().until(() -> committed(topic).equals(List.of("behind it")));
        }
    }

    /** An open transaction would hide its records too, so this shows that a later one is not held back. */
    private static void assertOnlyLaterLoadsAreVisible(String topic) {
        Run.piping("later\n", into(topic, "-k", "key"));
        eventually().until(() -> !committed(topic).isEmpty());
        assertThat(committed(topic)).containsExactly("later");
    }
}
