/**
 * The annotations that describe a record to callers of the API. They are here so that a result
 * which the API shows as it is needs no second record. The {@code api} module reads them.
 */
package dev.stackroll.model.schema;
