package dev.waybill.cli.perf;

import dev.waybill.cli.shell.UsageException;

/** Rules about flags, one to a line. */
final class Usage {
    private Usage() {}

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new UsageException(otherwise);
        }
    }
}
