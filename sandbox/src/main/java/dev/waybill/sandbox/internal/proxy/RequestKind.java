package dev.waybill.sandbox.internal.proxy;

/** All that a selection can tell about a request. */
record RequestKind(int broker, String client, int apiKey) {}
