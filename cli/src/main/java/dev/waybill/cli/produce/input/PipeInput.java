package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A pipe or terminal that can be stopped. Nothing wakes a thread that is blocked reading one, so a read that may
 * block is handed to a helper thread, and the caller stays free to notice a stop and to do its idle work.
 */
final class PipeInput extends BulkInput {
    private static final long POLL_MS = 100;

    private final InputStream in;
    private final Stop stop;
    private final Runnable whenIdle;
    private final ExecutorService helper = Executors.newSingleThreadExecutor(PipeInput::daemon);
    private boolean lookedForEnd;
    private boolean midLine;

    PipeInput(InputStream in, Stop stop, Runnable whenIdle) {
        this.in = in;
        this.stop = stop;
        this.whenIdle = whenIdle;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "waybill-input");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        boolean ready = in.available() > 0;
        if (stop.isRequested()) {
            // One more look at an empty pipe tells "it had ended anyway" from "some was left unread".
            if (ready || lookedForEnd) {
                throw new Stop.Reached();
            }
            lookedForEnd = true;
        }
        int count = ready ? in.read(into, offset, length) : await(helper.submit(() -> in.read(into, offset, length)));
        if (count > 0) {
            midLine = into[offset + count - 1] != '\n';
        } else if (count < 0 && midLine && stop.isImminent()) {
            throw new Stop.Reached();
        }
        return count;
    }

    private int await(Future<Integer> read) throws IOException {
        while (true) {
            try {
                return read.get(POLL_MS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (stop.isRequested() && read.cancel(true)) {
                    lookedForEnd = true;
                    throw new Stop.Reached();
                }
                whenIdle.run();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
    }

    @Override
    public int available() throws IOException {
        return in.available();
    }

    @Override
    public void close() throws IOException {
        helper.shutdownNow();
        in.close();
    }
}
