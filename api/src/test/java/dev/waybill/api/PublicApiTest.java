package dev.waybill.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each library to its committed listing, so that no change to a public API goes unnoticed. */
class PublicApiTest {
    private static final String UPDATE = "mvn test -pl api -am -Dtest=PublicApiTest -Dapi.update";

    @ParameterizedTest
    @ValueSource(strings = {"producer", "sandbox", "spring", "streams", "scala"})
    void matchesItsListing(String module) throws IOException {
        Path committed = Path.of("waybill-" + module + ".api");
        String built = Listing.of(Path.of("..", module, "target", "classes"));
        if (Boolean.getBoolean("api.update")) {
            Files.writeString(committed, built);
        }

        assertThat(committed)
                .as("The public API has changed. If that is meant, run '%s' and commit the listing", UPDATE)
                .hasContent(built);
    }
}
