package dev.waybill.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name saved settings: a profile, and a configuration file of kcat's. */
public final class ProfileOptions {
    private static final String VARIABLE = "WAYBILL_PROFILE";

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "Settings from ~/.config/waybill/NAME.properties. Default: WAYBILL_PROFILE.")
    private @Nullable String name;

    @Option(names = "-F", paramLabel = "FILE", description = "Settings from a kcat configuration file.")
    private @Nullable Path kcatFile;

    /**
     * The profile's settings, overridden by the kcat file's.
     *
     * @param useDefault whether to read the profile that the environment names, if no flag names one
     */
    public ClientSettings read(Map<String, String> environment, boolean useDefault) {
        ClientSettings settings = new ClientSettings(environment);
        String profile = name != null || !useDefault ? name : variable(environment, VARIABLE);
        if (profile != null) {
            settings.add(Settings.load(find(profile, environment), UTF_8), ClientSettings.Origin.PROFILE);
        }
        if (kcatFile != null) {
            settings.add(Settings.loadKcat(kcatFile), ClientSettings.Origin.PROFILE);
        }
        return settings;
    }

    private Path find(String profile, Map<String, String> environment) {
        if (!profile.matches("[^/\\\\:\\x00]+")) {
            throw new UsageException("a profile is a name, not a path; a file goes after --command-config");
        }
        Path file = configFolder(environment).resolve("waybill").resolve(profile + ".properties");
        if (!Files.exists(file)) {
            throw new UsageException((name == null ? VARIABLE : "--profile") + " names the profile " + profile
                    + ", but there is no file " + file);
        }
        return file;
    }

    private static Path configFolder(Map<String, String> environment) {
        for (String key : List.of("XDG_CONFIG_HOME", "APPDATA")) {
            String folder = variable(environment, key);
            if (folder != null) {
                return Path.of(folder);
            }
        }
        return Path.of(
                Objects.requireNonNullElse(variable(environment, "HOME"), System.getProperty("user.home")), ".config");
    }

    private static @Nullable String variable(Map<String, String> environment, String key) {
        String value = environment.get(key);
        return value == null || value.isBlank() ? null : value;
    }
}
