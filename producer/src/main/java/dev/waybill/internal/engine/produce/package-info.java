/**
 * A batch's life from its partition buffer to its verdict: order, numbering, requests, retries and deadlines. Not
 * public API.
 */
@NullMarked
package dev.waybill.internal.engine.produce;

import org.jspecify.annotations.NullMarked;
