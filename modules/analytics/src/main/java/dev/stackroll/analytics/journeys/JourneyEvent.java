package dev.stackroll.analytics.journeys;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event of a visitor's journey.
 *
 * @param session 0 if it is in none
 * @param time in epoch milliseconds
 * @param position its order of arrival, which breaks ties in time
 * @param choices has one bit set for each choice that it matches
 * @param values those of the dimensions that were asked for
 */
record JourneyEvent(
    long visitor,
    long session,
    long time,
    long position,
    long choices,
    List<@Nullable String> values) {
  boolean matches(int choice) {
    return (choices >>> choice & 1) == 1;
  }
}
