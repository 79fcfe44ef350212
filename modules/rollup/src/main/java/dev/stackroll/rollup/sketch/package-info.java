/** Counts distinct users and visitors in sets that merge. Start at {@code DistinctSketch}. */
package dev.stackroll.rollup.sketch;
