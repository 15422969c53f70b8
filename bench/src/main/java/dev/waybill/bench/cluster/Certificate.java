package dev.waybill.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A throw-away self-signed certificate for the loopback address. */
final class Certificate implements Closeable {
    private static final String PASSWORD = "throw-away";

    private final Path folder = Files.createTempDirectory("waybill-bench");
    private final Path keyStore = folder.resolve("broker.p12");
    private final Path pem = folder.resolve("broker.pem");

    Certificate() throws IOException, InterruptedException {
        // Brokers that are kept running for other runs end with a signal, not with close.
        List.of(folder, keyStore, pem).forEach(path -> path.toFile().deleteOnExit());
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=127.0.0.1", "-ext", "san=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", pem.toString());
    }

    private void keytool(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of(arguments));
        command.addAll(List.of("-keystore", keyStore.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    Map<String, String> brokerSettings() {
        return Map.of(
                "ssl.keystore.type",
                "PKCS12",
                "ssl.keystore.location",
                keyStore.toString(),
                "ssl.keystore.password",
                PASSWORD);
    }

    Path pem() {
        return pem;
    }

    @Override
    public void close() throws IOException {
        for (Path path : List.of(keyStore, pem, folder)) {
            Files.delete(path);
        }
    }
}
