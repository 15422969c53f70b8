package dev.waybill.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.link.StateMachine;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The one channel is always ready. */
@Timeout(30)
class SelectorWaitTest {
    private static final long SHORT_NS = 300_000;

    private final Selector selector = Selector.open();
    private final Pipe pipe = Pipe.open();
    private final List<SelectionKey> heard = new ArrayList<>();
    private boolean quiet = true;
    private final SelectorWait selectorWait = new SelectorWait(selector, heard::add, () -> quiet);

    SelectorWaitTest() throws IOException {}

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
    void aSocketIsHeardAfterEveryKindOfWait() throws IOException {
        for (long delayNs : List.of(0L, SHORT_NS, SHORT_NS, 50 * SHORT_NS, StateMachine.NO_DEADLINE)) {
            assertThat(hears(delayNs)).as("after %d ns", delayNs).isTrue();
        }
    }

    @Test
    void aShortWaitParksOnlyWhileNoSocketIsAwaited() throws IOException {
        assertThat(parks(SHORT_NS)).isTrue();
        assertThat(parks(50 * SHORT_NS)).isFalse();
        quiet = false;
        assertThat(parks(SHORT_NS)).isFalse();
    }

    @Test
    void aWakeUpThatCameEarlyEndsOneWaitOfEitherKind() throws IOException {
        selectorWait.wakeUp();
        assertThat(parks(SHORT_NS)).isFalse();
        assertThat(parks(SHORT_NS)).isTrue();

        pipe.sink().keyFor(selector).interestOps(0);
        selectorWait.wakeUp();
        assertThat(hears(StateMachine.NO_DEADLINE)).isFalse();
    }

    /** The JVM counts a park as a wait of the thread, and a call to the selector as work. */
    private boolean parks(long delayNs) throws IOException {
        long before = waits();
        selectorWait.sleep(delayNs);
        return waits() > before;
    }

    private static long waits() {
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getWaitedCount();
    }

    private boolean hears(long delayNs) throws IOException {
        heard.clear();
        selectorWait.sleep(delayNs);
        return !heard.isEmpty();
    }
}
