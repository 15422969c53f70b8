package dev.waybill.cli.schema;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.produce.format.BadLine;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.EntryEncoder;
import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.schema.BadRecord;
import dev.waybill.schema.RecordEncoder;
import dev.waybill.schema.Registration;
import dev.waybill.schema.SchemaChoice;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.SchemaRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Encodes each entry's key and value by their schemas. */
public final class SchemaEncoder implements EntryEncoder {
    private static final long REPORT_AFTER_MS = 2000;

    private final SchemaRequest request;
    private final Output err;
    private @Nullable RecordEncoder keys;
    private @Nullable RecordEncoder values;

    private SchemaEncoder(SchemaRequest request, Output err) {
        this.request = request;
        this.err = err;
    }

    /**
     * Finds and compiles the schemas. The registry is not changed, and afterwards only {@link #register} needs it.
     *
     * @throws IOException if the registry is down or slow, so that the same command may work later
     * @throws UsageException for any other fault
     */
    public static EntryEncoder open(SchemaRequest request, Output err) throws IOException {
        SchemaEncoder encoder = new SchemaEncoder(request, err);
        encoder.settle(request.dryRun() || request.register() ? Registration.DRY_RUN : Registration.LOOK_UP);
        return encoder;
    }

    @Override
    public void register() throws IOException {
        if (registers()) {
            settle(Registration.REGISTER);
        }
    }

    private boolean registers() {
        return request.register() && !request.dryRun();
    }

    private void settle(Registration registration) throws IOException {
        CompletableFuture<Void> slowNotice = new CompletableFuture<>();
        try {
            boolean offline = request.dryRun() && !request.registry().containsKey(SchemaRegistry.URL);
            SchemaRegistry registry = offline ? null : SchemaRegistry.of(request.registry());
            if (registry != null) {
                slowNotice = CompletableFuture.runAsync(
                        () -> err.warning("still waiting for the schema registry at " + registry),
                        CompletableFuture.delayedExecutor(REPORT_AFTER_MS, TimeUnit.MILLISECONDS));
            }
            // The value's schema is the likelier to be refused, and then the key's is not registered either.
            values = open(registry, request.value(), "value", registration);
            keys = open(registry, request.key(), "key", registration);
            if (request.register() && !isLocal(request.key()) && !isLocal(request.value())) {
                throw new UsageException("--register has no effect unless a schema is given as a file");
            }
            if (!registers() || registration == Registration.REGISTER) {
                announce("Keys", keys, !offline);
                announce("Values", values, !offline);
            }
        } catch (SchemaException e) {
            String message = String.valueOf(e.getMessage());
            if (e.kind() == SchemaException.Kind.DOWN || e.kind() == SchemaException.Kind.SLOW) {
                throw new IOException(message);
            }
            throw new UsageException(message);
        } finally {
            slowNotice.cancel(false);
        }
    }

    private @Nullable RecordEncoder open(
            @Nullable SchemaRegistry registry,
            SchemaRequest.@Nullable Part part,
            String name,
            Registration registration)
            throws SchemaException {
        if (part == null) {
            return null;
        }
        SchemaChoice choice = withRules(choice(part), part);
        if (registry == null && !choice.isLocal()) {
            throw new UsageException(
                    "the " + name + " schema " + part.schema() + " is in a registry; name that with --schema-registry");
        }
        if (registry != null && request.topic() == null && choice.needsSubject()) {
            throw new UsageException(
                    "the " + name + " schema is looked for under TOPIC-" + name + ", so it needs --topic");
        }
        return RecordEncoder.open(
                registry, choice, Objects.requireNonNullElse(request.topic(), "TOPIC") + "-" + name, registration);
    }

    private static boolean isLocal(SchemaRequest.@Nullable Part part) throws SchemaException {
        return part != null && choice(part).isLocal();
    }

    private static SchemaChoice choice(SchemaRequest.Part part) throws SchemaException {
        return switch (part.form()) {
            case CHOICE -> SchemaChoice.parse(part.schema());
            case TEXT -> SchemaChoice.text(part.schema());
            case FILE -> SchemaChoice.file(Path.of(part.schema()));
        };
    }

    private SchemaChoice withRules(SchemaChoice plain, SchemaRequest.Part part) throws SchemaException {
        SchemaChoice choice = part.format() == null ? plain : plain.withFormat(part.format());
        choice = part.message() == null ? choice : choice.withMessage(part.message());
        choice = request.zone() == null ? choice : choice.withTimeZone(request.zone());
        choice = request.marksNulls() ? choice.withEmptyCellsAsText() : choice;
        return part.likeConfluent() ? choice.withDecimalsAsBytes() : choice;
    }

    private void announce(String what, @Nullable RecordEncoder encoder, boolean lookedUp) {
        if (encoder != null) {
            err.println(what + ": " + encoder);
            if (lookedUp && encoder.id().isEmpty() && !request.register()) {
                err.warning("the registry does not have this schema, so a real run needs --register");
            }
        }
    }

    @Override
    public void encode(Entry entry) throws BadLine {
        if (values != null) {
            Slice value = entry.value;
            try {
                value.set(
                        request.rows()
                                ? values.encodeCells(value.arrayOrNull(), value.start(), value.end())
                                : values.encodeJson(value.arrayOrNull(), value.start(), value.end()));
            } catch (BadRecord e) {
                throw new BadLine(String.valueOf(e.getMessage()));
            }
        }
        if (keys != null) {
            Slice key = entry.key;
            try {
                key.set(
                        requireNonNull(request.key()).likeConfluent()
                                ? keys.encodeJson(key.arrayOrNull(), key.start(), key.end())
                                : keys.encodeText(key.arrayOrNull(), key.start(), key.end()));
            } catch (BadRecord e) {
                throw new BadLine("in the key, " + e.getMessage());
            }
        }
    }
}
