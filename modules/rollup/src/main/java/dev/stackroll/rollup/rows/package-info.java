/**
 * Sums events into rollup rows, in plain Java. A worker adds each {@code StackOccurrence} and its
 * {@code HitRowBuilder} to a {@code RowBuffer}, and seals that as a {@code Cut} for the writers.
 *
 * <p>A new kind of row needs a {@code RollupRow}, a line in {@code StackOccurrence}, a case in
 * {@code CutCodec}, and a {@code RowTable} that {@code RollupStore} lists.
 */
package dev.stackroll.rollup.rows;
