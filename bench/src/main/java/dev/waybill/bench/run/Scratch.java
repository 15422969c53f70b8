package dev.waybill.bench.run;

import dev.waybill.bench.plan.Corpus;
import dev.waybill.bench.plan.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;

/** The files of one run: the corpus, and a folder for those of its clients. Closing deletes them. */
record Scratch(Path corpus, Path folder) implements Closeable {
    static Scratch create(Workload workload, Path disk) throws IOException {
        Path root = Files.createTempDirectory(disk, "run");
        Scratch scratch = new Scratch(root.resolve("corpus"), Files.createDirectory(root.resolve("files")));
        Corpus.of(workload.load().payload(), workload.load().partitions()).write(scratch.corpus);
        return scratch;
    }

    @Override
    public void close() throws IOException {
        Utils.delete(Objects.requireNonNull(folder.getParent()).toFile());
    }
}
