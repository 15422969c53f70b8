/**
 * The only code that refers to the schema module. A load without a schema never gets here, and the start script does
 * not give it that module's jars.
 */
@NullMarked
package dev.waybill.cli.schema;

import org.jspecify.annotations.NullMarked;
