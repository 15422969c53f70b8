package dev.waybill.internal.support;

/** The real {@link Clock}. */
enum SystemClock implements Clock {
    INSTANCE;

    private static final long ORIGIN_NS = System.nanoTime();

    @Override
    public long nanos() {
        return System.nanoTime() - ORIGIN_NS;
    }

    @Override
    public long epochMs() {
        return System.currentTimeMillis();
    }
}
