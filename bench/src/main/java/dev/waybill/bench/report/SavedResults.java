package dev.waybill.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** A folder with the latest result of each workload, as JSON. Targets are not saved: today's judge the figures. */
public record SavedResults(Path folder) {
    private static final String FORMAT = "waybill-bench/1";
    private static final Gson JSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private record Saved(
            String format, String environment, Schedule schedule, List<ClientSpec> clients, Scores scores) {}

    /** Replaces the workload's result. */
    public void save(Result result) throws IOException {
        Workload workload = result.workload();
        Saved saved = new Saved(FORMAT, result.environment(), workload.schedule(), workload.clients(), result.scores());
        Files.createDirectories(folder);
        Path whole = Files.writeString(folder.resolve("saving"), JSON.toJson(saved));
        Files.move(whole, file(workload), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Forgets the workload's result, so that older figures do not stand in for a run that failed. */
    public void delete(Workload workload) throws IOException {
        Files.deleteIfExists(file(workload));
    }

    /** The results of those of these workloads that have one. */
    public List<Result> load(List<Workload> workloads) throws IOException {
        List<Result> results = new ArrayList<>();
        for (Workload workload : workloads) {
            if (Files.exists(file(workload))) {
                Saved saved = read(file(workload));
                results.add(new Result(workload.with(saved.schedule, saved.clients), saved.environment, saved.scores));
            }
        }
        return results;
    }

    private static Saved read(Path file) throws IOException {
        String problem = file + " is not a result in the format " + FORMAT + ". Delete it, or run its workload again";
        try {
            Saved saved = JSON.fromJson(Files.readString(file), Saved.class);
            if (saved == null || !FORMAT.equals(saved.format) || saved.clients == null || saved.scores == null) {
                throw new IOException(problem);
            }
            return saved;
        } catch (JsonParseException malformed) {
            throw new IOException(problem, malformed);
        }
    }

    private Path file(Workload workload) {
        return folder.resolve(workload.name() + ".json");
    }
}
