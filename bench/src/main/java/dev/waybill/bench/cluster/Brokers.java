package dev.waybill.bench.cluster;

import com.google.gson.Gson;
import dev.waybill.bench.plan.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that it takes to use running brokers, also from another process than the one that started them.
 *
 * @param servers the {@code bootstrap.servers} of each destination that they offer
 * @param certificate the PEM file that their TLS clients must trust
 */
record Brokers(
        String adminServers,
        Map<Destination, String> servers,
        String certificate,
        List<Long> brokerPids,
        List<Long> relayPids) {

    /** The brokers that this file describes, unless there is no such file or they have ended. */
    static Optional<Brokers> ifRunning(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        Brokers brokers = new Gson().fromJson(Files.readString(file), Brokers.class);
        return Optional.of(brokers)
                .filter(found -> found.brokerPids.stream()
                        .allMatch(pid -> ProcessHandle.of(pid).isPresent()));
    }

    void describeIn(Path file) throws IOException {
        Path whole = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), new Gson().toJson(this));
        Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
