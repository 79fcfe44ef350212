/**
 * Answers what depends on the order of a visitor's events: funnels, and the impact of errors. Both
 * follow {@link dev.stackroll.analytics.journeys.JourneyReader}.
 */
@NullMarked
package dev.stackroll.analytics.journeys;

import org.jspecify.annotations.NullMarked;
