/**
 * Answers what depends on the order of a visitor's events. {@code FunnelCounter} and {@code
 * ImpactRanker} both listen to a {@code JourneyReader}.
 */
@NullMarked
package dev.stackroll.analytics.journeys;

import org.jspecify.annotations.NullMarked;
