/**
 * Decides which events a read is about, and starts its ES|QL statements. Start at {@code
 * EventSelection}.
 */
package dev.stackroll.search.query.selection;
