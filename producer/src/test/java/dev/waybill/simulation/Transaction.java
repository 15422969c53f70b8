package dev.waybill.simulation;

import java.util.ArrayList;
import java.util.List;

/** One transaction as the application knows it. */
final class Transaction {
    /** What the application may conclude about it. */
    enum Result {
        /** It was aborted, or no commit was asked for. */
        NOT_COMMITTED,
        /** A commit was asked for, and neither it nor a later abort succeeded. */
        IN_DOUBT,
        COMMITTED
    }

    /** Also the offset that it commits for the consumer group, if it does. */
    final long number;

    final List<SentRecord> records = new ArrayList<>();
    Result result = Result.NOT_COMMITTED;
    boolean hasOffsets;

    Transaction(long number) {
        this.number = number;
    }

    @Override
    public String toString() {
        return "transaction " + number + " (" + result + ")";
    }
}
