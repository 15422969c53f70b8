/** Transactions under both versions of the protocol, judged by a read_committed consumer. */
@NullMarked
package dev.waybill.acceptance.transactions;

import org.jspecify.annotations.NullMarked;
