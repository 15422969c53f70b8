package dev.waybill.cli.produce.format;

/** No record can be made of a line. There may be millions, so it has no stack trace. */
public final class BadLine extends Exception {
    private static final long serialVersionUID = 1L;

    /** The message is worded as for {@link Entry#problem}. */
    public BadLine(String problem) {
        super(problem, null, false, false);
    }

    /** What is wrong with the line. */
    String problem() {
        return String.valueOf(getMessage());
    }
}
