package dev.waybill.internal.wire.codec;

/** The values of {@code compression.type}. A codec's library is loaded only when that codec is first made. */
public enum Compression {
    NONE(0),
    GZIP(1),
    SNAPPY(2),
    LZ4(3),
    ZSTD(4);

    private final int id;

    Compression(int id) {
        this.id = id;
    }

    /** The number that names this compression in a batch's attributes. */
    public int id() {
        return id;
    }

    /** A new codec, at a level as Kafka's {@code compression.*.level} means it. None and snappy have no levels. */
    public Codec newCodec(int level) {
        return switch (this) {
            case NONE -> new NoCodec();
            case GZIP -> new GzipCodec(level);
            case SNAPPY -> new SnappyCodec();
            case LZ4 -> new Lz4Codec(level);
            case ZSTD -> new ZstdCodec(level);
        };
    }
}
