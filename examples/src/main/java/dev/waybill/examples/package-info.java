/** Small programs to read and copy. Each takes the cluster's {@code host:port} and a topic as its first arguments. */
@NullMarked
package dev.waybill.examples;

import org.jspecify.annotations.NullMarked;
