/**
 * Adds each cut to the rows in PostgreSQL exactly once. {@code RollupWriters} sends its pieces to
 * the {@code RollupWriterVerticle}s, whose {@code RollupStore} commits them.
 */
package dev.stackroll.rollup.writer;
