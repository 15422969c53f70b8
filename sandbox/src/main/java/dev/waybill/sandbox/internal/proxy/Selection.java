package dev.waybill.sandbox.internal.proxy;

import org.jspecify.annotations.Nullable;

/** Which requests a rule is for, and for how many of them. A null part matches everything. */
public record Selection(
        @Nullable Integer broker,
        @Nullable String client,
        @Nullable Integer apiKey,
        int limit) {
    public static final Selection ALL = new Selection(null, null, null, Integer.MAX_VALUE);

    public Selection withBroker(int id) {
        return new Selection(id, client, apiKey, limit);
    }

    public Selection withClient(String id) {
        return new Selection(broker, id, apiKey, limit);
    }

    public Selection withApiKey(int key) {
        return new Selection(broker, client, key, limit);
    }

    public Selection withLimit(int count) {
        return new Selection(broker, client, apiKey, count);
    }

    @Override
    public String toString() {
        return (client == null ? "any client" : "client '" + client + "'")
                + (apiKey == null ? "" : ", API key " + apiKey)
                + (broker == null ? "" : ", broker " + broker);
    }

    boolean isWholeBrokers() {
        return client == null && apiKey == null && limit == ALL.limit;
    }

    boolean includesBroker(int id) {
        return broker == null || broker == id;
    }

    boolean includes(RequestKind request) {
        return includesBroker(request.broker())
                && (client == null || client.equals(request.client()))
                && (apiKey == null || apiKey == request.apiKey());
    }
}
