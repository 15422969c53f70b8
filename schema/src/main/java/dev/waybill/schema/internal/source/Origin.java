package dev.waybill.schema.internal.source;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a schema comes from. */
public sealed interface Origin {
    /** The registry's schema with this id. */
    record Id(int id) implements Origin {}

    /** A version, by number or "latest", of a subject or, if that is null, of the topic's. */
    record Version(@Nullable String subject, String version) implements Origin {}

    /** A file, whose imports are looked for beside it. */
    record File(Path path) implements Origin {}

    /** The schema's own text. */
    record Text(String text) implements Origin {}
}
