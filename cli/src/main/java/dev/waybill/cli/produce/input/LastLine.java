package dev.waybill.cli.produce.input;

/** What becomes of a last line that has no line end. */
public enum LastLine {
    /** It is a line like any other. */
    COMPLETE,
    /** Its file is still being written, so it is left for a later run. */
    HELD_BACK,
    /** Its file was rotated or truncated, so it will never be finished. */
    CUT_OFF
}
