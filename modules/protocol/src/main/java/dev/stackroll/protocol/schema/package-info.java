/**
 * Reads an event's JSON into its stored spelling, types and size. {@code EventSchema} lists the
 * fields, and {@code SchemaReader} applies it.
 */
package dev.stackroll.protocol.schema;
