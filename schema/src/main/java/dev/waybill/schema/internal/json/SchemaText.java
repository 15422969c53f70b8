package dev.waybill.schema.internal.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Objects;

/** Parses the JSON of schemas, and words what the libraries find wrong with them. */
public final class SchemaText {
    /** Keeps decimal bounds exact, and allows comments as Avro does. */
    public static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final int LONGEST_REASON = 400;

    private SchemaText() {}

    /** Like the schema libraries, it throws an unchecked exception if the text is not valid. */
    public static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** The innermost reason, without the names of classes. */
    public static String reason(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String reason = Objects.requireNonNullElse(cause.getMessage(), "it is malformed");
        if (cause instanceof JsonProcessingException json) {
            String line = json.getLocation() == null
                    ? ""
                    : " on line " + json.getLocation().getLineNr();
            reason = JsonInput.describe(json) + line;
        } else if (cause instanceof StackOverflowError) {
            reason = "it is nested too deeply";
        }
        return reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason;
    }
}
