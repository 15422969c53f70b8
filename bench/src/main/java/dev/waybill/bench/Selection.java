package dev.waybill.bench;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.ClientSpec;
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

    @Option(names = "--only", split = ",", paramLabel = "CLIENT", description = "Run only these clients.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Measurements of each client (usually 3).")
    private @Nullable Integer rounds;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Each client's warm-up (usually 5).")
    private @Nullable Double warmUp;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "Length of each measurement (usually 2).")
    private @Nullable Double seconds;

    @Option(names = "-X", paramLabel = "KEY=VALUE", description = "One more setting for every client that runs.")
    private Map<String, String> settings = new LinkedHashMap<>();

    /** The groups and their workloads, a line each. */
    static String[] catalogue() {
        return Workloads.groups().entrySet().stream()
                .map(group -> group.getKey() + ": "
                        + group.getValue().stream().map(Workload::name).collect(joining(" ")))
                .toArray(String[]::new);
    }

    /** The chosen workloads, with those of the chosen clients that are {@code available}. */
    List<Workload> workloads(Predicate<ClientSpec> available) {
        List<Workload> chosen =
                names.stream().flatMap(name -> named(name).stream()).distinct().toList();
        List<String> known = chosen.stream()
                .flatMap(workload -> workload.clients().stream())
                .map(ClientSpec::name)
                .distinct()
                .toList();
        require(known.containsAll(only), "--only takes some of " + String.join(",", known));
        List<Workload> workloads = chosen.stream()
                .map(workload -> workload.with(schedule(workload.schedule()), clients(workload, available)))
                .filter(workload -> !workload.clients().isEmpty())
                .toList();
        require(!workloads.isEmpty(), "None of those clients can run on this machine");
        return workloads;
    }

    private List<Workload> named(String name) {
        List<Workload> workloads = Workloads.named(name);
        require(!workloads.isEmpty(), "There is no workload or group '" + name + "'");
        return workloads;
    }

    private List<ClientSpec> clients(Workload workload, Predicate<ClientSpec> available) {
        List<String> more = settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
        return workload.clients().stream()
                .filter(available)
                .filter(client -> only.isEmpty() || only.contains(client.name()))
                .map(client -> client.with(more))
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
