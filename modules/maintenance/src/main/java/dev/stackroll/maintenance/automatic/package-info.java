/**
 * Builds rollups unasked for the drill-downs that a project often uses, and drops the idle ones.
 * {@code DrillDownTally} counts what is asked, and {@code AutomaticRollups} acts on it.
 */
@NullMarked
package dev.stackroll.maintenance.automatic;

import org.jspecify.annotations.NullMarked;
