package dev.waybill.agent.linked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LogThreadTest {
    /** Where it is set, no thread can be made. */
    private static final ThreadLocal<Boolean> AT_THE_LIMIT = new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parents) {
            throw new OutOfMemoryError("unable to create native thread");
        }
    };

    @Test
    void aLineWaitsWhileNoThreadCanBeStarted() throws Exception {
        var written = new CopyOnWriteArrayList<String>();
        var logging = new FutureTask<Void>(() -> {
            AT_THE_LIMIT.set(true);
            LogThread.write(() -> written.add("first"));
            AT_THE_LIMIT.remove();
            LogThread.write(() -> written.add("second"));
            return null;
        });
        new Thread(logging, "waybill-network-limited").start();
        logging.get();

        await().untilAsserted(() -> assertThat(written).containsExactly("first", "second"));
    }
}
