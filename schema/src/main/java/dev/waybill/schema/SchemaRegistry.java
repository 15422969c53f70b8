package dev.waybill.schema;

import dev.waybill.schema.internal.registry.RegisteredSchema;
import dev.waybill.schema.internal.registry.RegistryClient;
import java.util.Map;
import java.util.Optional;

/** A registry that speaks Confluent's REST interface. It needs no closing, and is for one thread at a time. */
public final class SchemaRegistry {
    /** The property that holds the address, or several with commas between them. */
    public static final String URL = "schema.registry.url";

    final RegistryClient client;

    private SchemaRegistry(RegistryClient client) {
        this.client = client;
    }

    /**
     * Whether a property is meant for the registry: its name starts with {@code schema.registry.}, {@code basic.auth.}
     * or {@code bearer.auth.}. {@link #of} refuses those among them that it does not know.
     */
    public static boolean isProperty(String name) {
        return name.startsWith("schema.registry.") || name.startsWith("basic.auth.") || name.startsWith("bearer.auth.");
    }

    /**
     * Checks the properties for which {@link #isProperty} holds, ignores the rest, and makes no request.
     *
     * @throws SchemaException if one is unknown, wrong or without effect, or {@link #URL} is missing
     */
    public static SchemaRegistry of(Map<String, String> properties) throws SchemaException {
        return new SchemaRegistry(new RegistryClient(properties));
    }

    /** Returns if the registry answers as one and accepts the login. It changes nothing. */
    public void check() throws SchemaException {
        client.check();
    }

    /** The subject's newest version in the words of {@link RecordEncoder#toString}, or empty if it has none. */
    public Optional<String> describeLatest(String subject) throws SchemaException {
        return client.findVersion(subject, "latest").map(RegisteredSchema::describe);
    }

    /** The address, without any user name or password. */
    @Override
    public String toString() {
        return client.toString();
    }
}
