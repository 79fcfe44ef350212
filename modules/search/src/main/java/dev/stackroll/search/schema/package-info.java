/**
 * What the indices hold. Start at {@code EventColumns}. Each column is declared once, with its
 * mapping and its source. Text is normalised here in Java, so that Elasticsearch needs no analysis
 * plug-ins.
 */
package dev.stackroll.search.schema;
