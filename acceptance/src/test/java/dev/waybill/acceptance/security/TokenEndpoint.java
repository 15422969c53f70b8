package dev.waybill.acceptance.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.util.BigIntegers;

/** An OAuth token endpoint on loopback. It gives signed, short-lived tokens to any client that knows the secret. */
final class TokenEndpoint implements AutoCloseable {
    static final String CLIENT_SECRET = Secrets.of("oauth");
    static final int LIFETIME_SECONDS = 8;

    /** This client's second request, its first refresh, is refused. */
    static final String UNLUCKY_CLIENT = "unlucky";

    private final KeyPair keys;
    private final HttpServer server;
    private final Map<String, Integer> requests = new ConcurrentHashMap<>();

    TokenEndpoint() throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        keys = generator.generateKeyPair();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
        server.createContext("/token", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/token";
    }

    int requestsFrom(String client) {
        return requests.getOrDefault(client, 0);
    }

    /** Writes the public key for the broker, and returns its URL. */
    String writeKeySet(Path file) throws IOException {
        RSAPublicKey key = (RSAPublicKey) keys.getPublic();
        String json = "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"1\",\"n\":\"%s\",\"e\":\"%s\"}]}"
                .formatted(
                        base64(BigIntegers.asUnsignedByteArray(key.getModulus())),
                        base64(BigIntegers.asUnsignedByteArray(key.getPublicExponent())));
        return "file:" + Files.writeString(file, json);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String basic =
                    exchange.getRequestHeaders().getFirst("Authorization").substring("Basic ".length());
            String[] login = new String(Base64.getDecoder().decode(basic), UTF_8).split(":", 2);
            int count = requests.merge(login[0], 1, Integer::sum);
            boolean granted = login[1].equals(CLIENT_SECRET) && !(login[0].equals(UNLUCKY_CLIENT) && count == 2);
            String json = granted ? "{\"access_token\":\"" + token(login[0]) + "\"}" : "{\"error\":\"invalid_client\"}";
            exchange.sendResponseHeaders(granted ? 200 : 401, json.length());
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private String token(String client) throws GeneralSecurityException {
        long now = Instant.now().getEpochSecond();
        String claims = "{\"sub\":\"%s\",\"iss\":\"tests\",\"aud\":\"kafka\",\"iat\":%d,\"exp\":%d}"
                .formatted(client, now, now + LIFETIME_SECONDS);
        String signed =
                base64("{\"alg\":\"RS256\",\"kid\":\"1\"}".getBytes(UTF_8)) + "." + base64(claims.getBytes(UTF_8));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(keys.getPrivate());
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + base64(signature.sign());
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
