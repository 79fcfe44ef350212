/** Decides which events a read is about. Start at {@code EventSelection}. */
package dev.stackroll.search.query.selection;
