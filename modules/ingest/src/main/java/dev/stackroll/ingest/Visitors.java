package dev.stackroll.ingest;

import dev.stackroll.catalog.ProjectSettings;
import dev.stackroll.model.analytics.Visitor;
import dev.stackroll.protocol.Who;
import io.vertx.core.Future;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns senders into keyed hashes and lanes. Thread-safe. */
final class Visitors {
  /** The lane is null for nobody. One visitor always has the same one, whatever the day. */
  record Identified(Visitor visitor, @Nullable Integer lane) {}

  /** Knows one project's visitors. It runs on a parser's thread, and may block there. */
  interface Identifier {
    Identified ofTracked(Who who, Instant time);

    /** The visitor in whose lane an event with a stack is likeliest to find a session. */
    Identified ofStacked(Who who, Instant time);

    /** The visitor that an id stands for, whatever the project's mode is now. */
    Identified ofId(String id);
  }

  Visitors(Wiring wiring, ProjectSettings settings) {}

  Future<Identifier> of(long projectId) {
    return Future.succeededFuture(
        new Identifier() {
          @Override
          public Identified ofTracked(Who who, Instant time) {
            return who.id() == null ? new Identified(Visitor.NOBODY, null) : ofId(who.id());
          }

          @Override
          public Identified ofStacked(Who who, Instant time) {
            return ofTracked(who, time);
          }

          @Override
          public Identified ofId(String id) {
            return new Identified(
                new Visitor(Hashes.ofEventId(projectId, id).getMostSignificantBits(), 0),
                Hashes.lane(projectId, id));
          }
        });
  }
}
