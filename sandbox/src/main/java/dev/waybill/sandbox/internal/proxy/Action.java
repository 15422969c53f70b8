package dev.waybill.sandbox.internal.proxy;

/** What a rule does to the frames that it selects. */
public enum Action {
    COUNT,
    STOP_READING,
    DROP_REQUEST,
    DROP_LARGE_REQUEST,
    HOLD_REQUEST,
    DROP_REPLY,
    HOLD_REPLY,
    CLOSE_PORT,
    CAP_VERSION
}
