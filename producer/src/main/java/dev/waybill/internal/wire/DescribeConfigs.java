package dev.waybill.internal.wire;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads settings of topics, inherited ones included. */
public final class DescribeConfigs {
    private static final int TOPIC_RESOURCE = 2;

    private DescribeConfigs() {}

    /** The request, for the same {@code keys} of every topic. */
    public record Call(List<String> topics, List<String> keys) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.DESCRIBE_CONFIGS;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.structs(topics, topic -> {
                out.int8(TOPIC_RESOURCE);
                out.string(topic);
                out.array(keys, out::string);
            });
            out.bool(false); // include synonyms
            if (version >= 3) {
                out.bool(false); // include documentation
            }
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = new Reply(in.structs(() -> readTopic(in, version)), throttleMs);
            in.endStruct();
            return reply;
        }
    }

    /** The reply. */
    public record Reply(List<Topic> topics, int throttleMs) implements Throttled {}

    /** One topic's settings by key, without those that have no value. */
    public record Topic(String name, ErrorCode error, Map<String, String> values) {}

    private static Topic readTopic(WireReader in, short version) {
        ErrorCode error = in.error();
        in.nullableString(); // error message
        in.skip(1); // resource type
        String name = in.string();
        Map<String, String> values = new HashMap<>();
        in.eachStruct(() -> readSetting(in, version, values));
        return new Topic(name, error, Collections.unmodifiableMap(values));
    }

    private static void readSetting(WireReader in, short version, Map<String, String> values) {
        String key = in.string();
        String value = in.nullableString();
        if (value != null) {
            values.put(key, value);
        }
        in.skip(3); // read-only, source, sensitive
        in.eachStruct(() -> {
            in.string(); // a synonym's key, value and source
            in.nullableString();
            in.skip(1);
        });
        if (version >= 3) {
            in.skip(1); // type
            in.nullableString(); // documentation
        }
    }
}
