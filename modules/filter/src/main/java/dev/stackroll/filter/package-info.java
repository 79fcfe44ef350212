/**
 * The filter and time languages, parsed to values. This is syntax only: which fields exist, and
 * what a value means for each, is decided by the module that runs the query. Nothing here does I/O
 * or reads the clock.
 */
package dev.stackroll.filter;
