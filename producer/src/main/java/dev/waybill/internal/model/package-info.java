/** Settings and immutable views of the cluster, shared by every layer. Not public API. */
@NullMarked
package dev.waybill.internal.model;

import org.jspecify.annotations.NullMarked;
