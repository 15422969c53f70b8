package dev.waybill.cli.produce.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
    @ParameterizedTest
    @ValueSource(strings = {"\r?\n", "a", "ab", "aab", "\r\r\n"})
    void agreesWithARegularExpressionHoweverTheStreamIsCut(String separator) throws Exception {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String text = randomText(random);
            int limit = random.nextInt(40);
            byte[] bytes = text.getBytes(ISO_8859_1);
            Framing framing =
                    separator.contains("?") ? Framing.newline() : Framing.delimiter(separator.getBytes(UTF_8));
            InputDigest digest = new InputDigest();

            List<String> found = all(new Lines(inPieces(bytes, random), framing, limit, digest));

            assertThat(found).as("seed %d", seed).isEqualTo(expected(text, separator, limit));
            assertThat(digest.hash())
                    .isEqualTo(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes)));
        }
    }

    @Test
    void holdsALineOfExactlyTheLimitThoughItOutgrowsTheBuffer() throws IOException {
        String longest = "x".repeat(1 << 20);
        byte[] bytes = (longest + "\r\n" + longest + "y\nz").getBytes(UTF_8);

        assertThat(all(new Lines(new ByteArrayInputStream(bytes), Framing.newline(), 1 << 20, null)))
                .containsExactly(longest, "dropped " + ((1 << 20) + 1), "z");
    }

    @Test
    void measuresALineLongerThanAnyArray() throws IOException {
        long length = 3L << 30;
        InputStream zeroes = new BulkInput() {
            private long left = length;

            @Override
            public int read(byte[] into, int offset, int most) {
                int count = (int) Math.min(most, left);
                left -= count;
                return count == 0 ? -1 : count;
            }
        };

        assertThat(all(new Lines(zeroes, Framing.none(), 100, null))).containsExactly("dropped " + length);
    }

    @Test
    void convertsCharactersThatAreCutInTwo() throws IOException {
        String text = "é€😀\n".repeat(500);
        InputStream marked = inPieces(("\ufeff" + text).getBytes(UTF_16LE), new Random(1));

        assertThat(Encoding.named("UTF-8").decode(marked).bytes().readAllBytes())
                .isEqualTo(text.getBytes(UTF_8));
    }

    private static String randomText(Random random) {
        String alphabet = "aab\r\n\n" + "x\u0080\u00ff\u000b".repeat(1 + random.nextInt(12));
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(300); left > 0; left--) {
            text.append(alphabet.charAt(random.nextInt(alphabet.length())));
        }
        return text.toString();
    }

    private static List<String> expected(String text, String separator, int limit) {
        List<String> lines = new ArrayList<>(List.of(text.split(separator, -1)));
        if (lines.get(lines.size() - 1).isEmpty()) {
            lines.remove(lines.size() - 1);
        }
        lines.replaceAll(line -> line.length() > limit ? "dropped " + line.length() : line);
        return lines;
    }

    private static List<String> all(Lines lines) throws IOException {
        List<String> found = new ArrayList<>();
        while (lines.next()) {
            byte[] line = lines.line().copy();
            found.add(line == null ? "dropped " + lines.length() : new String(line, ISO_8859_1));
            assertThat(lines.number()).isEqualTo(found.size());
        }
        return found;
    }

    private static InputStream inPieces(byte[] bytes, Random random) {
        InputStream whole = new ByteArrayInputStream(bytes);
        return new BulkInput() {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return whole.read(into, offset, Math.min(length, 1 + random.nextInt(20)));
            }
        };
    }
}
