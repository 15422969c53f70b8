/** What several commands need to know of the producer: its settings, and what its failures mean. */
@NullMarked
package dev.waybill.cli.client;

import org.jspecify.annotations.NullMarked;
