package dev.waybill.agent.apps;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs numbers, and knows nothing of Kafka. */
public final class Logging {
    private static final Logger LOG = LoggerFactory.getLogger("app");

    private Logging() {}

    /** Takes the first number and the one after the last, and "crash" to end without closing anything. */
    public static void main(String[] args) {
        for (int number = Integer.parseInt(args[0]); number < Integer.parseInt(args[1]); number++) {
            LOG.info("{}", number);
        }
        if (args.length > 2) {
            Runtime.getRuntime().halt(0);
        }
    }
}
