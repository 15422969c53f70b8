package dev.waybill.schema.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.registry.SchemaType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads schema files, and finds those that they name. */
final class SchemaFiles {
    private static final int LARGEST = 8 << 20;

    private SchemaFiles() {}

    static String read(Path file) throws SchemaException {
        String cannot = "cannot read the schema file " + file + ": ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new SchemaException(cannot + "it is over 8 MiB");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (text.isBlank() || text.indexOf(0) >= 0) {
                throw new SchemaException(cannot + (text.isBlank() ? "it is empty" : "it is not UTF-8 text"));
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (NoSuchFileException e) {
            throw new SchemaException(cannot + "there is no such file; a subject of that name is " + file + "@latest");
        } catch (CharacterCodingException e) {
            throw new SchemaException(cannot + "it is not UTF-8 text");
        } catch (AccessDeniedException e) {
            throw new SchemaException(cannot + "permission denied");
        } catch (IOException e) {
            throw new SchemaException(cannot + e.getMessage());
        }
    }

    /** The file that a name in {@code from} stands for. Only relative names of schema files are followed. */
    static Optional<Path> find(SchemaType type, String name, Path from) {
        if (name.startsWith("/") || name.contains(":") || name.contains("\\") || name.indexOf(0) >= 0) {
            return Optional.empty();
        }
        Path folder = from.toAbsolutePath().normalize().getParent();
        try {
            Stream<Path> candidates = switch (type) {
                case AVRO ->
                    Stream.of(name, name.substring(name.lastIndexOf('.') + 1))
                            .map(stem -> from.resolveSibling(stem + ".avsc"));
                // Imports are relative to the root of the source tree, which is this folder or one above.
                case PROTOBUF ->
                    Stream.iterate(folder, Objects::nonNull, Path::getParent)
                            .filter(root -> name.endsWith(".proto"))
                            .map(root -> root.resolve(name));
                case JSON -> name.endsWith(".json") ? Stream.of(from.resolveSibling(name)) : Stream.empty();
            };
            return candidates.filter(Files::isRegularFile).findFirst();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
