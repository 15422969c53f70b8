/** What the user is told: the counts and their causes, the summary, the rejects file and the progress bar. */
@NullMarked
package dev.waybill.cli.produce.report;

import org.jspecify.annotations.NullMarked;
