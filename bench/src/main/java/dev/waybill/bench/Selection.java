package dev.waybill.bench;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.Contender;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.plan.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The part of the command line that chooses workloads and changes them. */
final class Selection {
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Parameters(paramLabel = "WORKLOAD", defaultValue = "table", description = "Workloads or groups (table).")
    private List<String> names = new ArrayList<>();

    @Option(names = "--only", split = ",", paramLabel = "CONTENDER", description = "Run only these contenders.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Measurements of each contender (usually 3).")
    private @Nullable Integer rounds;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Each contender's warm-up (usually 5).")
    private @Nullable Double warmUp;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "Length of each measurement (usually 2).")
    private @Nullable Double seconds;

    @Option(names = "-X", paramLabel = "KEY=VALUE", description = "One more setting for every contender that runs.")
    private Map<String, String> settings = new LinkedHashMap<>();

    /** The groups and their workloads, a line each. */
    static String[] catalogue() {
        return Workloads.groups().entrySet().stream()
                .map(group -> group.getKey() + ": "
                        + group.getValue().stream().map(Workload::name).collect(joining(" ")))
                .toArray(String[]::new);
    }

    /** The chosen workloads, with those of the chosen contenders that are {@code available}. */
    List<Workload> workloads(Predicate<Contender> available) {
        List<Workload> chosen =
                names.stream().flatMap(name -> named(name).stream()).distinct().toList();
        List<String> known = chosen.stream()
                .flatMap(workload -> workload.contenders().stream())
                .map(Contender::name)
                .distinct()
                .toList();
        require(known.containsAll(only), "--only takes some of " + String.join(",", known));
        List<Workload> workloads = chosen.stream()
                .map(workload -> workload.with(schedule(workload.schedule()), contenders(workload, available)))
                .filter(workload -> !workload.contenders().isEmpty())
                .toList();
        require(!workloads.isEmpty(), "None of those contenders can run on this machine");
        return workloads;
    }

    private List<Workload> named(String name) {
        List<Workload> workloads = Workloads.named(name);
        require(!workloads.isEmpty(), "There is no workload or group '" + name + "'");
        return workloads;
    }

    private List<Contender> contenders(Workload workload, Predicate<Contender> available) {
        List<String> more = settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
        return workload.contenders().stream()
                .filter(available)
                .filter(contender -> only.isEmpty() || only.contains(contender.name()))
                .map(contender -> contender.with(more))
                .toList();
    }

    private Schedule schedule(Schedule usual) {
        int count = Objects.requireNonNullElse(rounds, usual.rounds());
        require(count > 0, "--rounds must be at least 1");
        Duration measured = duration("--seconds", seconds, usual.measured());
        Duration leadIn = usual.leadIn().compareTo(measured) < 0 ? usual.leadIn() : measured;
        return new Schedule(duration("--warm-up", warmUp, usual.warmUp()), count, leadIn, measured);
    }

    private Duration duration(String option, @Nullable Double given, Duration usual) {
        if (given == null) {
            return usual;
        }
        require(given >= 0.1, option + " must be at least 0.1");
        return Duration.ofMillis(Math.round(given * 1000));
    }

    private void require(boolean holds, String problem) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), problem);
        }
    }
}
