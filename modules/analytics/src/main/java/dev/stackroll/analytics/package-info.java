/**
 * Owns analytics answers, and the upkeep of the rollups and raw events that they come from.
 *
 * <p>{@code query} plans and runs a query, on which {@code reports} and {@code journeys} (funnels
 * and impact) build. {@code rules} changes how a project counts, and {@code backfill} rebuilds
 * rollups to match. {@code amendments} edits indexed events, and {@code removal} does retention,
 * erasure and the deletion of projects.
 */
package dev.stackroll.analytics;
