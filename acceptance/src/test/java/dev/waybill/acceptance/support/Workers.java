package dev.waybill.acceptance.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Threads that each run a job, and whose failures fail the test. */
public final class Workers {
    /** The work of one thread. */
    public interface Job {
        void run(int worker) throws Exception;
    }

    private final List<Thread> threads = new ArrayList<>();
    private final List<Future<?>> results = new ArrayList<>();

    private Workers() {}

    public static Workers start(int count, Job job) {
        Workers workers = new Workers();
        IntStream.range(0, count)
                .forEach(worker -> workers.add(() -> {
                    job.run(worker);
                    return worker;
                }));
        return workers;
    }

    public void interrupt(int worker) {
        threads.get(worker).interrupt();
    }

    public boolean areDone() {
        return results.stream().allMatch(Future::isDone);
    }

    public void join() throws InterruptedException, ExecutionException {
        for (Future<?> result : results) {
            result.get();
        }
    }

    private void add(Callable<?> work) {
        FutureTask<?> result = new FutureTask<>(work);
        Thread thread = new Thread(result, Topics.uniqueName("worker"));
        thread.setDaemon(true);
        threads.add(thread);
        results.add(result);
        thread.start();
    }
}
