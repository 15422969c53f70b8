package dev.waybill.cli.perf;

/**
 * When each record is due. Times are fixed from the start, so a stall delays no later record's due time and shows in
 * the latency of all that waited behind it.
 *
 * @param perSecond records per second, or -1 if each is due as soon as the one before has been accepted
 */
record Schedule(long records, double perSecond) {
    long dueNs(long index, long startNs, long nowNs) {
        return perSecond < 0 ? nowNs : startNs + (long) (index * 1e9 / perSecond);
    }
}
