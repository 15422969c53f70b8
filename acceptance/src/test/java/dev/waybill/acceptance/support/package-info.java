/** What the acceptance tests share: clusters, topics and the log. */
@NullMarked
package dev.waybill.acceptance.support;

import org.jspecify.annotations.NullMarked;
