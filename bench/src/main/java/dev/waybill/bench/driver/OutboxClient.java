package dev.waybill.bench.driver;

import dev.waybill.bench.plan.Corpus.Cursor;
import dev.waybill.bench.plan.SendPattern;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/**
 * An outbox table in SQLite, without the relay that would empty it. SQLite has one writer at a time, so the threads
 * share a connection: with one each, they would sleep and poll for its lock.
 */
final class OutboxClient implements Client {
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
    private record Row(byte[] key, byte[] value, CompletableFuture<Void> committed) {}

    private final Job job;
    private final boolean groupsCommits;
    private final Connection database;
    private final PreparedStatement insert;
    private final Queue<Row> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService committer = Executors.newSingleThreadExecutor();

    /** With {@code group.commits=true}, one thread commits the rows of all those that wait. */
    OutboxClient(Map<String, Object> settings, Job job, Path folder) throws SQLException {
        this.job = job;
        this.groupsCommits = "true".equals(settings.get("group.commits"));
        this.database = DriverManager.getConnection(
                "jdbc:sqlite:" + folder.resolve("outbox.db") + "?jdbc.get_generated_keys=false");
        try (Statement setup = database.createStatement()) {
            setup.execute("PRAGMA locking_mode=EXCLUSIVE");
            setup.execute("PRAGMA journal_mode=WAL");
            setup.execute("PRAGMA synchronous=FULL");
            setup.execute("CREATE TABLE outbox (id INTEGER PRIMARY KEY, topic TEXT, key BLOB, value BLOB)");
        }
        database.setAutoCommit(!groupsCommits);
        this.insert = database.prepareStatement("INSERT INTO outbox (topic, key, value) VALUES (?, ?, ?)");
    }

    @Override
    public int threads() {
        return job.threads();
    }

    @Override
    public long send(int thread, SendPattern pattern, BooleanSupplier running) throws SQLException {
        Cursor cursor = job.cursor(thread);
        long sent = 0;
        for (; running.getAsBoolean(); sent++) {
            long startNs = System.nanoTime();
            Row row = new Row(cursor.nextKey(), cursor.nextValue(), new CompletableFuture<>());
            if (groupsCommits) {
                waiting.add(row);
                committer.execute(this::commitWaiting);
                row.committed.join();
            } else {
                insert(row);
            }
            job.completions().completed(null, startNs);
        }
        return sent;
    }

    private synchronized void insert(Row row) throws SQLException {
        insert.setString(1, job.topic());
        insert.setBytes(2, row.key);
        insert.setBytes(3, row.value);
        insert.executeUpdate();
    }

    private void commitWaiting() {
        List<Row> group = new ArrayList<>();
        try {
            for (Row row = waiting.poll(); row != null; row = waiting.poll()) {
                group.add(row);
                insert(row);
            }
            if (!group.isEmpty()) {
                database.commit();
            }
            group.forEach(row -> row.committed.complete(null));
        } catch (SQLException failure) {
            group.forEach(row -> row.committed.completeExceptionally(failure));
        }
    }

    @Override
    public void flush() {}

    /** Empties the table, as a relay would, outside the measurement. */
    @Override
    public synchronized OptionalLong newlyStored() {
        try (Statement relay = database.createStatement()) {
            long rows = relay.executeUpdate("DELETE FROM outbox");
            if (groupsCommits) {
                database.commit();
            }
            return OptionalLong.of(rows);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() throws IOException {
        committer.shutdown();
        try {
            database.close();
        } catch (SQLException failure) {
            throw new IOException(failure);
        }
    }
}
