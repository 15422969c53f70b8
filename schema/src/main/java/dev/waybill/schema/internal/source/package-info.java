/** From the user's choice to a compiled schema: files, the registry, references, and registration. */
@NullMarked
package dev.waybill.schema.internal.source;

import org.jspecify.annotations.NullMarked;
