package dev.waybill.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.SchemaException.Kind;
import dev.waybill.schema.internal.json.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One request, with limits on the time for the whole answer and on its size. */
final class Http {
    private static final int LARGEST_ANSWER = 16 << 20;

    /** The body is a missing node unless it is JSON. */
    record Answer(int status, JsonNode body) {}

    private final HttpClient client;
    private final Duration connectTimeout;
    private final Duration readTimeout;

    Http(Settings settings, boolean secure) throws SchemaException {
        connectTimeout = settings.takeMillis("http.connect.timeout.ms", Duration.ofSeconds(5));
        readTimeout = settings.takeMillis("http.read.timeout.ms", Duration.ofSeconds(10));
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(connectTimeout);
        Map<String, String> tls = settings.takeAll(Tls::isProperty);
        if (!tls.isEmpty()) {
            if (!secure) {
                throw Settings.wrong(Settings.PREFIX + "ssl.* would have no effect, since the address is not https://");
            }
            Tls.apply(tls, builder);
        }
        client = builder.build();
    }

    /** Text as one segment of a path, or one value of a form. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A POST of the body, or a GET without one. {@code server} names the other end in messages. */
    Answer send(String server, String url, Map<String, String> headers, @Nullable String body) throws SchemaException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        headers.forEach(request::header);
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
        }
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        CompletableFuture<HttpResponse<Void>> exchange = client.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> {
                    if (received.size() + bytes.length > LARGEST_ANSWER) {
                        status.completeExceptionally(new IOException("its answer is over 16 MiB"));
                    } else {
                        received.writeBytes(bytes);
                    }
                })));
        var unused = exchange.whenComplete((response, failure) -> {
            if (failure == null) {
                status.complete(response.statusCode());
            } else {
                status.completeExceptionally(failure);
            }
        });
        try {
            return new Answer(await(status, server), parse(received.toByteArray()));
        } finally {
            exchange.cancel(true);
        }
    }

    private int await(CompletableFuture<Integer> status, String server) throws SchemaException {
        try {
            return status.get(readTimeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new SchemaException(
                    Kind.SLOW,
                    server + " is slow: no whole answer in " + readTimeout.toMillis() + " ms; " + Settings.PREFIX
                            + "http.read.timeout.ms allows longer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SchemaException(Kind.SLOW, "interrupted while waiting for " + server);
        } catch (ExecutionException e) {
            throw explain(e, server);
        }
    }

    private SchemaException explain(ExecutionException failure, String server) {
        if (has(failure, CertificateException.class)) {
            return Settings.wrong("the certificate of " + server + " is not trusted (" + SchemaText.reason(failure)
                    + "); check the host's name and " + Settings.PREFIX + "ssl.truststore.location");
        }
        if (has(failure, SSLException.class)) {
            return Settings.wrong("TLS with " + server + " failed (" + SchemaText.reason(failure)
                    + "); it may speak http://, or want a certificate from " + Settings.PREFIX
                    + "ssl.keystore.location");
        }
        String reason;
        if (has(failure, UnresolvedAddressException.class)) {
            reason = "its name is not known";
        } else if (has(failure, HttpConnectTimeoutException.class)) {
            reason = "no connection in " + connectTimeout.toMillis() + " ms";
        } else if (has(failure, ConnectException.class)) {
            reason = "nothing accepts connections there";
        } else {
            reason = "it gave no usable answer (" + SchemaText.reason(failure)
                    + "); it may need https:// or a certificate";
        }
        return new SchemaException(Kind.DOWN, server + " is down or cannot be reached: " + reason);
    }

    private static boolean has(@Nullable Throwable failure, Class<? extends Throwable> type) {
        return failure != null && (type.isInstance(failure) || has(failure.getCause(), type));
    }

    private static JsonNode parse(byte[] body) {
        try {
            return SchemaText.JSON.readTree(body);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }
}
