/** {@code waybill demo}: what acknowledgements and idempotence mean, shown on real brokers. */
@NullMarked
package dev.waybill.cli.demo;

import org.jspecify.annotations.NullMarked;
