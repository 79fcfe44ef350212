/**
 * What the indices hold. Each column is declared once, with its mapping and its source, and text is
 * normalised here in Java, so that an engine needs no analysis plug-ins.
 */
package dev.stackroll.search.schema;
