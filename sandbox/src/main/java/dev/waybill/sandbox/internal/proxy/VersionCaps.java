package dev.waybill.sandbox.internal.proxy;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lowers the versions that a broker offers on one connection, and remembers what it was made to offer. */
final class VersionCaps {
    static final int API_VERSIONS = 18;

    private static final int FIRST_FLEXIBLE_VERSION = 3;

    /** After the frame's length and the correlation id. */
    private static final int ERROR_CODE_AT = 8;

    private final Rules rules;
    private final Map<Integer, Integer> capByApiKey = new ConcurrentHashMap<>();

    VersionCaps(Rules rules) {
        this.rules = rules;
    }

    /** Whether the client was told that it may use this version. */
    boolean allow(int apiKey, int version) {
        return apiKey == API_VERSIONS || version <= capByApiKey.getOrDefault(apiKey, Integer.MAX_VALUE);
    }

    /** Rewrites, in place, the reply to an ApiVersions request of this version. */
    void apply(RequestKind request, int version, ByteBuffer reply) {
        if (reply.position(ERROR_CODE_AT).getShort() != 0) {
            return;
        }
        boolean flexible = version >= FIRST_FLEXIBLE_VERSION;
        for (int left = flexible ? unsignedVarint(reply) - 1 : reply.getInt(); left > 0; left--) {
            int apiKey = reply.getShort();
            int maxAt = reply.position() + Short.BYTES;
            RequestKind offered = new RequestKind(request.broker(), request.client(), apiKey);
            rules.strikeAbove(Action.CAP_VERSION, offered, reply.getShort(maxAt))
                    .ifPresent(rule -> {
                        reply.putShort(maxAt, (short) rule.threshold());
                        capByApiKey.put(apiKey, rule.threshold());
                    });
            // An entry has no tagged fields, so in flexible versions one byte ends it.
            reply.position(maxAt + Short.BYTES + (flexible ? 1 : 0));
        }
    }

    private static int unsignedVarint(ByteBuffer bytes) {
        int next = bytes.get();
        return next >= 0 ? next : (next & 0x7f) | (unsignedVarint(bytes) << 7);
    }
}
