/**
 * Writes, changes and removes the documents of raw events. {@code EventIndex} writes new ones,
 * {@code EventEditor} changes one, and {@code DocumentRemover} deletes or erases many.
 */
package dev.stackroll.search.documents;
