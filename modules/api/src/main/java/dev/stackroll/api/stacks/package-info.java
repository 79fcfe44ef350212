/**
 * Ranks, lists, shows and triages stacks. Start at {@code StackOperations}. {@code
 * ReadSelectionFactory} turns a filter and a time into a query's selection, and serves the events'
 * operations too.
 */
package dev.stackroll.api.stacks;
