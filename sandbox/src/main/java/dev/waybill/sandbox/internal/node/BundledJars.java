package dev.waybill.sandbox.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The jars that nodes run, which travel as resources so that the application's build cannot replace them. */
final class BundledJars {
    private static final List<String> LOGGER = List.of("slf4j-api.jar", "slf4j-simple.jar");
    private static final String BROKER = "/dev/waybill/sandbox/broker/";

    private BundledJars() {}

    static List<Path> unpackLogger(Path directory) throws IOException {
        return unpack("", LOGGER, directory);
    }

    /** None if {@code waybill-sandbox-broker} has been excluded, which leaves the choice to the class path. */
    static List<Path> unpackBroker(Path directory) throws IOException {
        try (InputStream index = BundledJars.class.getResourceAsStream(BROKER + "index")) {
            if (index == null) {
                return List.of();
            }
            String names = new String(index.readAllBytes(), UTF_8).replace("./", "");
            return unpack(BROKER, List.of(names.split(",")), directory);
        }
    }

    private static List<Path> unpack(String folder, List<String> names, Path directory) throws IOException {
        for (String name : names) {
            try (InputStream in = requireNonNull(BundledJars.class.getResourceAsStream(folder + name), name)) {
                Files.copy(in, directory.resolve(name));
            }
        }
        return names.stream().map(directory::resolve).toList();
    }
}
