package dev.stackroll.bench.ingest;

import com.google.common.hash.Hashing;
import dev.stackroll.ingest.session.SessionPlacement;
import dev.stackroll.ingest.session.SessionSnapshot;
import dev.stackroll.ingest.session.Sessionizer;
import dev.stackroll.model.StackedEvent;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.protocol.PostFormat;
import dev.stackroll.protocol.TrackedEvent;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import dev.stackroll.protocol.tracking.HitDeriver;
import dev.stackroll.protocol.tracking.TrackFormat;
import dev.stackroll.protocol.tracking.TrackingOptions;
import dev.stackroll.protocol.tracking.VisitorPlace;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes of a posted page view what a worker would, with no server. It remembers the sessions. */
final class PageViewDecoder {
  static final AnalyticsRules RULES = AnalyticsRules.initial(ZoneOffset.UTC);

  private static final EventReader READER = new EventReader(BodyLimits.DEFAULT);
  private static final TrackingOptions OPTIONS = TrackingOptions.DEFAULT;

  private final Map<SessionSnapshot.Key, SessionSnapshot> stored = new HashMap<>();
  private final Sessionizer sessions = new Sessionizer(stored);

  SessionizedHit decode(String id, Submission event) {
    TrackedEvent view = parse(event);
    long visitor = Hashing.murmur3_128().hashInt(view.visitor().hashCode()).asLong();
    var key = new SessionSnapshot.Key(0, 1, visitor);
    stored.putIfAbsent(key, SessionSnapshot.empty());
    var arrival = new Sessionizer.Arrival(key, 0, event.arrival(), RULES);
    SessionPlacement placement = sessions.placeTracked(arrival, view.hit(), visitor);
    Hit stamped = placement.stamped(view.hit());
    return new SessionizedHit(
        id, 1, event.arrival(), 1, placement.visitor(), stamped, placement.step());
  }

  private static TrackedEvent parse(Submission event) {
    List<TrackedEvent> read = new ArrayList<>();
    new TrackFormat(new HitDeriver(OPTIONS, VisitorPlace.Locator.NONE))
        .read(
            event,
            READER,
            new PostFormat.EventSink() {
              @Override
              public void acceptStacked(StackedEvent stacked, int position) {
                throw new IllegalStateException("A page view has no stack");
              }

              @Override
              public void acceptTracked(TrackedEvent tracked, int position) {
                read.add(tracked);
              }
            });
    return read.get(0);
  }
}
