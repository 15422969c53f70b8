/** Reads the application's configuration, and builds and calls the user code that it names. Not public API. */
@NullMarked
package dev.waybill.internal.plugin;

import org.jspecify.annotations.NullMarked;
