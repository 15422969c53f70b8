package dev.waybill.internal.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** What lies between a link and a {@link FakeBroker}. */
enum Wire {
    PLAINTEXT(""),
    TLS_1_2("TLSv1.2"),
    TLS_1_3("TLSv1.3");

    private static final String PASSWORD = "changeit";
    private static Path store;

    private final String protocol;

    Wire(String protocol) {
        this.protocol = protocol;
    }

    FakeBroker broker() throws IOException, GeneralSecurityException, InterruptedException {
        if (this == PLAINTEXT) {
            return new FakeBroker();
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(KeyStore.getInstance(store().toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return new FakeBroker(context.getServerSocketFactory());
    }

    Driver driver() throws IOException, InterruptedException {
        // Fixed and small, so that writes are cut short however the kernel is tuned.
        Map<String, Object> settings = new HashMap<>(Map.of("send.buffer.bytes", 50_000));
        if (this != PLAINTEXT) {
            settings.put("security.protocol", "SSL");
            settings.put("ssl.enabled.protocols", protocol);
            settings.put("ssl.truststore.location", store().toString());
            settings.put("ssl.truststore.password", PASSWORD);
        }
        return new Driver(settings);
    }

    private static synchronized Path store() throws IOException, InterruptedException {
        if (store == null) {
            Path file = Files.createTempFile("waybill-", ".p12");
            Files.delete(file);
            file.toFile().deleteOnExit();
            List<String> command = new ArrayList<>();
            command.add(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
            command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1"));
            command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
            Process keytool =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            if (keytool.waitFor() != 0) {
                throw new IOException("keytool: " + keytool.inputReader().readLine());
            }
            store = file;
        }
        return store;
    }
}
