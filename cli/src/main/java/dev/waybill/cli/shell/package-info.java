/** What a command knows of the process around it: streams, terminal, signals and exit statuses. */
@NullMarked
package dev.waybill.cli.shell;

import org.jspecify.annotations.NullMarked;
