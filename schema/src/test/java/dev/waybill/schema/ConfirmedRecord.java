package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A line of {@code records.jsonl}: an input, its bytes after the schema's id, and what Confluent's client read. */
record ConfirmedRecord(JsonNode line) {
    static final Path FOLDER = Path.of("src/test/resources/confirmed");
    static final ObjectMapper JSON = new ObjectMapper();

    static List<ConfirmedRecord> all() throws IOException {
        List<ConfirmedRecord> all = new ArrayList<>();
        for (String line : Files.readAllLines(FOLDER.resolve("records.jsonl"))) {
            all.add(new ConfirmedRecord(JSON.readTree(line)));
        }
        return all;
    }

    String schema() {
        return line.get("schema").asText();
    }

    String subject() {
        return schema() + "-value";
    }

    byte[] input() {
        return line.get(line.has("cells") ? "cells" : "json").toString().getBytes(UTF_8);
    }

    byte[] encodeByFile(SchemaRegistry registry, Registration registration) throws Exception {
        return encode(registry, FOLDER.resolve(schema()).toString(), registration);
    }

    byte[] encode(SchemaRegistry registry, String schema, Registration registration) throws Exception {
        SchemaChoice choice = SchemaChoice.parse(schema);
        choice = line.has("message") ? choice.withMessage(line.get("message").asText()) : choice;
        RecordEncoder encoder = RecordEncoder.open(registry, choice, subject(), registration);
        byte[] input = input();
        return line.has("cells")
                ? encoder.encodeCells(input, 0, input.length)
                : encoder.encodeJson(input, 0, input.length);
    }
}
