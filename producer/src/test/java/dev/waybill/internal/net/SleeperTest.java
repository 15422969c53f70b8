package dev.waybill.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.link.Machine;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The one channel is always ready, so a wait that reports nothing was a nap. */
@Timeout(30)
class SleeperTest {
    private static final long SHORT_NS = 300_000;

    private final Selector selector = Selector.open();
    private final Pipe pipe = Pipe.open();
    private final List<SelectionKey> heard = new ArrayList<>();
    private boolean quiet = true;
    private final Sleeper sleeper = new Sleeper(selector, heard::add, () -> quiet);

    SleeperTest() throws IOException {}

    @BeforeEach
    void register() throws IOException {
        pipe.sink().configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
        pipe.sink().close();
        pipe.source().close();
    }

    @Test
    void napsOnlyBrieflyAndWhileNoSocketIsAwaited() throws IOException {
        assertThat(hears(2_000_000)).as("a long wait").isTrue();
        assertThat(hears(0)).as("no wait").isTrue();
        quiet = false;
        assertThat(hears(SHORT_NS)).as("with a reply due").isTrue();
        quiet = true;
        assertThat(hears(SHORT_NS)).isFalse();
    }

    @Test
    void socketsAreHeardBetweenAnyTwoNaps() throws IOException {
        assertThat(List.of(hears(SHORT_NS), hears(SHORT_NS), hears(SHORT_NS), hears(SHORT_NS)))
                .containsExactly(false, true, false, true);
    }

    @Test
    void aWakeUpThatCameEarlyEndsOneWaitOfEitherKind() throws IOException {
        sleeper.wakeUp();
        assertThat(hears(SHORT_NS)).isTrue();

        pipe.sink().keyFor(selector).interestOps(0);
        sleeper.wakeUp();
        assertThat(hears(Machine.NO_DEADLINE)).isFalse();
    }

    private boolean hears(long delayNs) throws IOException {
        heard.clear();
        sleeper.sleep(delayNs);
        return !heard.isEmpty();
    }
}
