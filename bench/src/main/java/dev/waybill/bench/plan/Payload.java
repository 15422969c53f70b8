package dev.waybill.bench.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.Random;

/** The values that a workload sends. Counts are prime, so that a value does not stay with one key. */
public enum Payload {
    /** Random capital letters, as Kafka's own performance tool sends. */
    LETTERS(100, 1_021),

    /** Orders as JSON. There are more than any batch holds, or repeats would flatter the codec. */
    JSON(1_024, 16_381);

    private static final List<String> PRODUCTS =
            List.of("kettle", "lamp", "blanket", "notebook", "umbrella", "charger", "teapot", "backpack");
    private static final int LONGEST_ITEM = 80;

    private final int size;
    private final int count;

    Payload(int size, int count) {
        this.size = size;
        this.count = count;
    }

    /** The same values every time. */
    byte[][] generate() {
        Random random = new Random(1);
        byte[][] values = new byte[count][];
        for (int i = 0; i < count; i++) {
            values[i] = (this == JSON ? order(random) : letters(random, size)).getBytes(US_ASCII);
        }
        return values;
    }

    private String order(Random random) {
        StringBuilder json = new StringBuilder("{\"order\":" + random.nextInt(1_000_000_000) + ",\"items\":[");
        for (String comma = ""; json.length() + LONGEST_ITEM < size; comma = ",") {
            json.append(comma)
                    .append("{\"sku\":" + random.nextInt(100_000))
                    .append(",\"name\":\"" + PRODUCTS.get(random.nextInt(PRODUCTS.size())))
                    .append("\",\"quantity\":" + random.nextInt(1, 10))
                    .append(",\"cents\":" + random.nextInt(20_000) + "}");
        }
        json.append("],\"note\":\"");
        return json + letters(random, size - json.length() - 2) + "\"}";
    }

    private static String letters(Random random, int length) {
        return new String(random.ints(length, 'A', 'Z' + 1).toArray(), 0, length);
    }
}
