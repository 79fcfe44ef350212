/**
 * Owns what an event adds to each row, and the writers that own the rows. A worker folds events
 * into a {@link dev.stackroll.rollup.RowBuffer}, seals it as a {@link dev.stackroll.rollup.Cut},
 * and hands that to the {@link dev.stackroll.rollup.Writers}, which apply it exactly once.
 *
 * <p>A new kind of row is a {@code Row}, a {@code RowTable}, and a line in {@code Occurrence}.
 */
package dev.stackroll.rollup;
