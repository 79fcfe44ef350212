/**
 * The filter language, parsed to a tree; start at {@code FilterParser}. The time language is in
 * {@code time}. This module is syntax only: the module that runs a query decides which fields
 * exist, and what a value means for each. Nothing here does I/O or reads the clock.
 */
package dev.stackroll.filter;
