package dev.waybill.sandbox.internal.proxy;

import java.util.HashMap;
import java.util.Map;

/** A gate in front of each broker, and the rules that they all obey. */
public final class Proxy implements AutoCloseable {
    private final Rules rules = new Rules();
    private final Map<Integer, Gate> gates = new HashMap<>();

    public synchronized void brokerUp(int broker, int frontPort, int brokerPort) {
        gates.computeIfAbsent(broker, id -> new Gate(id, rules)).brokerUp(frontPort, brokerPort);
    }

    public synchronized void brokerDown(int broker) {
        Gate gate = gates.get(broker);
        if (gate != null) {
            gate.brokerDown();
        }
    }

    public synchronized void requireBroker(int id) {
        if (!gates.containsKey(id)) {
            throw new IllegalArgumentException("There is no broker " + id + ": ids run from 1 to " + gates.size());
        }
    }

    public Rule add(Selection selection, Action action) {
        return add(selection, action, 0);
    }

    /** For an action that strikes only above some size or version. */
    public Rule add(Selection selection, Action action, int threshold) {
        Rule rule = new Rule(selection, action, threshold, this::remove);
        rules.add(rule);
        return rule;
    }

    public synchronized Rule refuse(Selection selection) {
        Rule rule = add(selection, selection.isWholeBrokers() ? Action.CLOSE_PORT : Action.DROP_REQUEST);
        gates.values().forEach(Gate::openOrClose);
        rule.noteCut(cut(selection));
        return rule;
    }

    public synchronized int cut(Selection selection) {
        return gates.values().stream().mapToInt(gate -> gate.cut(selection)).sum();
    }

    @Override
    public synchronized void close() {
        gates.values().forEach(Gate::close);
        rules.releaseAll();
    }

    private synchronized void remove(Rule rule) {
        rules.remove(rule);
        gates.values().forEach(Gate::openOrClose);
    }
}
