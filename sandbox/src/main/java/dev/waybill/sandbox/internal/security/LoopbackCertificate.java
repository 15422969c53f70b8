package dev.waybill.sandbox.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.sandbox.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;

/** A new self-signed certificate for the loopback address, and its key, both as PEM. */
record LoopbackCertificate(String certificate, String key) {
    private static final String ALIAS = "broker";
    private static final String PASSWORD = "throw-away";

    static LoopbackCertificate generate() {
        try {
            Path directory = Files.createTempDirectory("waybill-sandbox-key");
            Path file = directory.resolve("broker.p12");
            try {
                runKeytool(file);
                KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
                return new LoopbackCertificate(
                        pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()),
                        pem(
                                "PRIVATE KEY",
                                store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));
            } finally {
                Files.deleteIfExists(file);
                Files.delete(directory);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Could not make the sandbox's certificate: " + e, e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** The JDK has no public class that signs a certificate. */
    private static void runKeytool(Path file) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", ALIAS, "-dname", "CN=Waybill sandbox"));
        command.addAll(List.of("-ext", "san=dns:localhost,ip:" + Loopback.HOST));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool said: " + output);
        }
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return certificate;
    }
}
