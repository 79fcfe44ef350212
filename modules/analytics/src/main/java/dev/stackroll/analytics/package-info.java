/**
 * Answers questions from rollups and raw events, and looks after both: backfill, retention and
 * erasure.
 */
package dev.stackroll.analytics;
