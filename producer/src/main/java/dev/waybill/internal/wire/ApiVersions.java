package dev.waybill.internal.wire;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks which versions a broker speaks and which features its cluster has. The first request on every connection. */
public final class ApiVersions {
    private static final int FEATURES_EPOCH_TAG = 1;
    private static final int FINALIZED_FEATURES_TAG = 2;

    private ApiVersions() {}

    /**
     * The request. The software's name and version may hold only ASCII letters, digits, and inner dots and hyphens.
     *
     * @param clusterId if not null, a broker that speaks version 5 confirms it and {@code nodeId}, or answers
     *     {@link ErrorCode#REBOOTSTRAP_REQUIRED}
     */
    public record Call(
            String softwareName,
            String softwareVersion,
            @Nullable String clusterId,
            int nodeId) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.API_VERSIONS;
        }

        @Override
        public void write(WireWriter out, short version) {
            if (version >= 3) {
                out.string(softwareName);
                out.string(softwareVersion);
            }
            if (version >= 5) {
                // The broker refuses one of the two without the other.
                boolean confirm = clusterId != null && nodeId >= 0;
                out.string(confirm ? clusterId : null);
                out.int32(confirm ? nodeId : -1);
            }
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            ErrorCode error = in.error();
            if (error == ErrorCode.UNSUPPORTED_VERSION) {
                // A broker that does not know our version answers in version 0.
                return new Reply(error, readRanges(in.classic()), -1, 0, 0);
            }
            Map<Api, Range> ranges = readRanges(in);
            int throttleMs = version >= 1 ? in.int32() : 0;
            Features features = new Features();
            in.endStruct(features);
            return new Reply(error, ranges, features.epoch, features.transactionVersion, throttleMs);
        }
    }

    /** The versions of one API that a broker speaks, both ends included. */
    public record Range(int min, int max) {
        @Override
        public String toString() {
            return min + " to " + max;
        }
    }

    /**
     * The reply.
     *
     * @param featuresEpoch orders what different brokers say about features; -1 if this one said nothing
     * @param transactionVersion the finalized level of {@code transaction.version}, or 0
     */
    public record Reply(
            ErrorCode error, Map<Api, Range> ranges, long featuresEpoch, int transactionVersion, int throttleMs)
            implements Throttled {
        /** The highest version that both sides speak and that is at most {@code ceiling}, or -1. */
        public short highest(Api api, int ceiling) {
            Range range = ranges.get(api);
            if (range == null) {
                return -1;
            }
            int highest = Math.min(ceiling, Math.min(range.max, api.maxVersion()));
            return highest >= Math.max(range.min, api.minVersion()) ? (short) highest : -1;
        }

        /** The highest version that both sides speak, or -1. */
        public short highest(Api api) {
            return highest(api, api.maxVersion());
        }

        /** Why no version from {@code floor} up is common to both sides, and the remedy, to follow the broker's name. */
        public String mismatch(Api api, int floor) {
            Range offered = ranges.get(api);
            if (offered == null) {
                return " takes no " + api + " requests";
            }
            return " speaks versions " + offered + " of " + api + ", and this needs one from " + floor + " to "
                    + api.maxVersion()
                    + (offered.max < floor ? ": the broker is too old, upgrade it" : ": upgrade Waybill");
        }

        /** What the broker speaks, or null if it does not offer this API. */
        public @Nullable Range range(Api api) {
            return ranges.get(api);
        }
    }

    private static Map<Api, Range> readRanges(WireReader in) {
        Api[] ours = Api.values();
        Map<Api, Range> ranges = new EnumMap<>(Api.class);
        in.eachStruct(() -> {
            short key = in.int16();
            Range range = new Range(in.int16(), in.int16());
            for (Api api : ours) {
                if (api.key() == key) {
                    ranges.put(api, range);
                }
            }
        });
        return Collections.unmodifiableMap(ranges);
    }

    private static final class Features implements WireReader.TagReader {
        private long epoch = -1;
        private int transactionVersion;

        @Override
        public void read(int tag, WireReader field) {
            if (tag == FEATURES_EPOCH_TAG) {
                epoch = field.int64();
            } else if (tag == FINALIZED_FEATURES_TAG) {
                field.eachStruct(() -> readFeature(field));
            }
        }

        private void readFeature(WireReader in) {
            String name = in.string();
            short maxLevel = in.int16();
            in.skip(Short.BYTES); // minimum level
            if (name.equals("transaction.version")) {
                transactionVersion = maxLevel;
            }
        }
    }
}
