/**
 * Tells a read where the stacks' rows can replace raw events. {@code RollupGaps} finds the {@code
 * RowCoverage}, which divides a range into {@code RangeTiles}, and {@code TileSums} adds them up.
 */
package dev.stackroll.rollup.coverage;
