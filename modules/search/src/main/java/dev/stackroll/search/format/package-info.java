/**
 * Numbers the layout of the indices, and brings older ones up to date. Start at {@code
 * IndexFormat}. {@code MappingUpgrade} adds new fields to the mappings at start-up, and {@code
 * DocumentRewriter} then gives them to stored events in the background.
 */
package dev.stackroll.search.format;
