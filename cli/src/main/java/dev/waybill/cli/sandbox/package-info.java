/** {@code waybill sandbox}: a throw-away cluster, steered from standard input. */
@NullMarked
package dev.waybill.cli.sandbox;

import org.jspecify.annotations.NullMarked;
