package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Seeded values for the fields of messages, on both sides of the sizes where an encoding changes. */
final class RandomValues {
    private static final int[] LETTERS = "abz-._09é€😀".codePoints().toArray();

    private final Random random;

    RandomValues(long seed) {
        random = new Random(seed);
    }

    boolean flag() {
        return random.nextBoolean();
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int count() {
        return random.nextInt() >>> (1 + below(31));
    }

    long offset() {
        return random.nextLong() >>> (1 + below(63));
    }

    Uuid uuid() {
        return new Uuid(random.nextLong(), random.nextLong());
    }

    <T> T oneOf(T[] choices) {
        return choices[below(choices.length)];
    }

    ErrorCode error() {
        return flag() ? ErrorCode.NONE : oneOf(ErrorCode.values());
    }

    String text() {
        StringBuilder text = new StringBuilder();
        for (int left = below(8) == 0 ? below(200) : below(10); left > 0; left--) {
            text.appendCodePoint(LETTERS[below(LETTERS.length)]);
        }
        return text.toString();
    }

    String textOrNull() {
        return flag() ? text() : null;
    }

    byte[] bytes() {
        byte[] bytes = new byte[below(16) == 0 ? below(20_000) : below(200)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A buffer that neither starts nor ends where its array does. */
    ByteBuffer range() {
        byte[] bytes = bytes();
        return ByteBuffer.wrap(bytes, bytes.length / 4, bytes.length / 2);
    }

    Endpoint endpoint() {
        return new Endpoint(count(), text(), below(65_536), textOrNull());
    }

    <T> List<T> list(Supplier<T> element) {
        return Stream.generate(element).limit(below(5)).toList();
    }

    List<String> names() {
        return list(this::text).stream().distinct().toList();
    }

    /** Distinct partitions of a few topics, mixed together. */
    List<TopicPartition> partitions() {
        List<TopicPartition> partitions = new ArrayList<>();
        for (String topic : names()) {
            list(this::count).stream().distinct().forEach(index -> partitions.add(new TopicPartition(topic, index)));
        }
        return shuffled(partitions);
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
