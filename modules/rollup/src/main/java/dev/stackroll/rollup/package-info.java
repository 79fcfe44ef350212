/**
 * Keeps totals ready, so that reads need not count raw events. {@code rows} defines what an event
 * adds to each row, using {@code measures} and {@code sketch}. {@code writer} stores the rows,
 * those of analytics in {@code blocks}, and {@code coverage} tells a read where it can use them.
 */
package dev.stackroll.rollup;
