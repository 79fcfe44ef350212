/**
 * What analytics reads of a raw event. {@code HitDocument} maps, writes and reads those fields, and
 * {@code HitColumns} names them for queries.
 */
package dev.stackroll.search.hits;
