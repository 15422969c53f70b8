package dev.waybill.bench;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.plan.Workloads;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    @Option(names = "--quick", description = "A short trial of Waybill alone, or of the clients that --only names.")
    private boolean quick;

    @Option(names = "--rounds", paramLabel = "N", description = "Measurements of each client (3 or 5).")
    private @Nullable Integer rounds;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Each client's warm-up (about 5).")
    private @Nullable Double warmUp;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "Length of each measurement (1 to 2).")
    private @Nullable Double seconds;

    @Option(names = "-X", paramLabel = "[CLIENT:]KEY=VALUE", description = "One more setting for one client, or all.")
    private Map<String, String> settings = new LinkedHashMap<>();

    /** The groups and their workloads, a line each. */
    static String[] catalogue() {
        return Workloads.groups().entrySet().stream()
                .map(group -> group.getKey() + ": "
                        + group.getValue().stream().map(Workload::name).collect(joining(" ")))
                .toArray(String[]::new);
    }

    /** Whether only workloads of the spool are named. They have a table of their own. */
    boolean isSpool() {
        return names.stream().flatMap(name -> named(name).stream()).allMatch(Workload::usesDisk);
    }

    boolean isQuick() {
        return quick;
    }

    /** Whether the clients or their settings differ from those of the published method. */
    boolean isTrial() {
        return quick || !only.isEmpty() || !settings.isEmpty();
    }

    /** The chosen workloads that the machine can run, with those of the chosen clients that it has. */
    List<Workload> workloads(Machine machine) {
        List<Workload> chosen =
                names.stream().flatMap(name -> named(name).stream()).distinct().toList();
        List<String> known = clientNames(chosen);
        require(known.containsAll(only), "--only takes some of " + String.join(",", known));
        List<Workload> workloads = chosen.stream()
                .filter(machine::canRun)
                .map(workload -> workload.with(workload.schedule(), clients(workload, machine)))
                .map(workload -> machine.hasBaseline() ? workload.withBaseline() : workload)
                .map(workload -> workload.with(schedule(workload), withSettings(workload.clients())))
                .filter(workload -> !workload.clients().isEmpty())
                .toList();
        require(!workloads.isEmpty(), "None of that can run on this machine");
        List<String> running = clientNames(workloads);
        for (String key : settings.keySet()) {
            require(
                    !key.contains(":") || running.stream().anyMatch(client -> key.startsWith(client + ":")),
                    "-X " + key + " names none of the clients that run: " + String.join(",", running));
        }
        return workloads;
    }

    private static List<String> clientNames(List<Workload> workloads) {
        return workloads.stream()
                .flatMap(workload -> workload.clients().stream())
                .map(ClientSpec::name)
                .distinct()
                .toList();
    }

    private List<Workload> named(String name) {
        List<Workload> workloads = Workloads.named(name);
        require(!workloads.isEmpty(), "There is no workload or group '" + name + "'");
        return workloads;
    }

    private List<ClientSpec> clients(Workload workload, Machine machine) {
        return workload.clients().stream()
                .filter(machine::canStart)
                .filter(client -> only.isEmpty() ? !quick || client.isOurs() : only.contains(client.name()))
                .toList();
    }

    private List<ClientSpec> withSettings(List<ClientSpec> clients) {
        return clients.stream()
                .map(client -> client.with(settingsFor(client.name() + ":")))
                .toList();
    }

    private List<String> settingsFor(String clientPrefix) {
        List<String> chosen = new ArrayList<>();
        settings.forEach((key, value) -> {
            if (key.startsWith(clientPrefix) || !key.contains(":")) {
                chosen.add(key.substring(key.indexOf(':') + 1) + "=" + value);
            }
        });
        return chosen;
    }

    private Schedule schedule(Workload workload) {
        long jvms = workload.clientsByProcess().stream()
                .filter(tunings -> tunings.get(0).isJava())
                .count();
        if (workload.isBacklog()) {
            // Its rounds take as long as they take, and are meant to be cold.
            require(rounds == null || rounds > 0, "--rounds must be at least 1");
            return new Schedule(
                    0,
                    Objects.requireNonNullElse(
                            rounds, quick ? 1 : workload.schedule().rounds()),
                    0,
                    0);
        }
        Schedule usual = quick ? Schedule.quick((int) jvms) : workload.schedule();
        int count = Objects.requireNonNullElse(rounds, usual.rounds());
        require(count > 0, "--rounds must be at least 1");
        long measuredMs = millis("--seconds", seconds, usual.measuredMs());
        return new Schedule(
                millis("--warm-up", warmUp, usual.warmUpMs()),
                count,
                Math.min(usual.leadInMs(), measuredMs),
                measuredMs);
    }

    private long millis(String option, @Nullable Double givenSeconds, long usual) {
        if (givenSeconds == null) {
            return usual;
        }
        require(givenSeconds >= 0.1, option + " must be at least 0.1");
        return Math.round(givenSeconds * 1000);
    }

    private void require(boolean holds, String problem) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), problem);
        }
    }
}
