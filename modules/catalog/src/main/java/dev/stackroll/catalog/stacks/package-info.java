/**
 * Stores stacks once the write path has opened them. {@code Stacks} reads them, and {@code
 * StackTriage} records what people decide.
 */
package dev.stackroll.catalog.stacks;
