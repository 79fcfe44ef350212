/**
 * Reads requests into records and writes replies from them. A record is the only source of its
 * shape: its components, with their {@code Property} annotations, say what {@code BodyReader} and
 * {@code QueryParameters} accept, what {@code ApiJson} writes, and what the OpenAPI document says.
 */
package dev.stackroll.api.json;
