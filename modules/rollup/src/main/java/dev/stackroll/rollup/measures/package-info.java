/**
 * Holds the arithmetic of analytics, in plain Java: each {@code HitContribution} adds to some
 * {@code Measures}. Workers, writers, backfill and queries all use it, which is why they agree.
 */
package dev.stackroll.rollup.measures;
