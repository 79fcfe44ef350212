/**
 * Answers what depends on the order of a visitor's events. {@code FunnelCounter} and {@code
 * ImpactRanker} both find their events in a {@code JourneyScope}. A {@code JourneyReader} puts some
 * visitors' events in order for them, and Elasticsearch totals or lists the rest.
 */
@NullMarked
package dev.stackroll.analytics.journeys;

import org.jspecify.annotations.NullMarked;
