/** What runs on the application's threads: the entrances for records, and the calls that wait. Not public API. */
@NullMarked
package dev.waybill.internal.caller;

import org.jspecify.annotations.NullMarked;
