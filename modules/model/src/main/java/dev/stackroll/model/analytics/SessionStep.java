package dev.stackroll.model.analytics;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one event did to its session. It is stored with the event, so that nothing ever has to put
 * sessions together a second time.
 *
 * @param sessionId the lane and position of the opening event
 * @param customDimensions the custom dimensions that the session gives to all its events
 * @param bounces 1 on opening, -1 at the second interaction, and else 0
 * @param grewMillis how much longer the session became
 * @param exit whether the event became the session's exit
 * @param formerExit the exit that it replaced
 */
public record SessionStep(
    long sessionId,
    Instant start,
    List<String> customDimensions,
    boolean opened,
    int bounces,
    long grewMillis,
    boolean exit,
    @Nullable Exit formerExit) {

  /** A page view that is, or was, the last of its session. */
  public record Exit(Instant time, String page, @Nullable String hostname) {}

  public SessionStep {
    customDimensions = List.copyOf(customDimensions);
  }

  /** Says whether the dimension belongs to the session, and not to each event. */
  public boolean isSessionDimension(String dimension) {
    return Dimensions.isOfSession(dimension) || customDimensions.contains(dimension);
  }
}
