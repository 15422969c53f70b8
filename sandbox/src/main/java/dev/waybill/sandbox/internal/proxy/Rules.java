package dev.waybill.sandbox.internal.proxy;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The rules in force, oldest first. */
final class Rules {
    private final List<Rule> rules = new CopyOnWriteArrayList<>();

    void add(Rule rule) {
        rules.add(rule);
    }

    void remove(Rule rule) {
        rules.remove(rule);
    }

    void releaseAll() {
        rules.forEach(Rule::release);
    }

    /** Every rule sees the request, and every counter counts it. */
    void count(RequestKind request) {
        rules.forEach(rule -> rule.saw(request));
    }

    /** Only the oldest rule that wants the request gets it. */
    Optional<Rule> strike(Action action, RequestKind request) {
        for (Rule rule : rules) {
            if (rule.strike(action, request)) {
                return Optional.of(rule);
            }
        }
        return Optional.empty();
    }

    /** The same among the rules whose threshold is below {@code value}. */
    Optional<Rule> strikeAbove(Action action, RequestKind request, int value) {
        return rules.stream()
                .filter(rule -> value > rule.threshold() && rule.strike(action, request))
                .findFirst();
    }

    boolean closePortOf(int broker) {
        return rules.stream().anyMatch(rule -> rule.closesPortOf(broker));
    }
}
