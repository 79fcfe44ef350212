package dev.stackroll.ingest.session;

import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionStep;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an event stands among the sessions.
 *
 * @param stamp its session's dimensions
 * @param step null if it is in no session
 */
public record Placement(long visitor, Map<String, String> stamp, @Nullable SessionStep step) {

  static Placement alone(long visitor) {
    return new Placement(visitor, Map.of(), null);
  }

  static Placement in(Session session, SessionStep step) {
    return new Placement(session.visitor(), session.stamp(), step);
  }

  /** A dimension that the session lacks is taken from the event too. */
  public Hit stamped(Hit hit) {
    if (step == null) {
      return hit;
    }
    Map<String, String> dimensions = new HashMap<>(2 * (stamp.size() + hit.dimensions().size()));
    hit.dimensions()
        .forEach(
            (name, value) -> {
              if (!step.stamps(name)) {
                dimensions.put(name, value);
              }
            });
    dimensions.putAll(stamp);
    return hit.withDimensions(dimensions);
  }
}
