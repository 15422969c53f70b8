/** The producer of a load, and the thread that watches it. */
@NullMarked
package dev.waybill.cli.produce.cluster;

import org.jspecify.annotations.NullMarked;
