package dev.stackroll.analytics.journeys;

import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.raw.PackedLine;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.List;

/**
 * Streams events visitor by visitor. Each visitor's events come in order of time and then of
 * arrival. It holds only a few portions at a time, however many events there are.
 */
final class JourneyReader {
  /** So many lines take a few MB, if they have no dimensions. */
  private static final int EVENTS_PER_PORTION = 100_000;

  /**
   * A list of visitors is cut so that it fits one portion, if they have this many events each on
   * average. A list that overflows a portion must be sent again for each count that splits it.
   */
  private static final int EVENTS_PER_VISITOR = 8;

  private static final int EVENT_BYTES = 200;

  /** Receives the events. It is called by one thread at a time. */
  interface Listener {
    void onEvent(JourneyEvent event);

    void onEndOfVisitor();
  }

  private final JourneyEvents events;
  private final QueryBudget budget;
  private final List<Listener> listeners;
  private long currentVisitor;

  JourneyReader(JourneyEvents events, Listener... listeners) {
    this.events = events;
    budget = events.context().budget();
    this.listeners = List.of(listeners);
  }

  Future<Void> readAll() {
    return read(events.all(), Future.succeededFuture()).compose(read -> finish());
  }

  /** Reads all events of the visitors who have one of these documents. */
  Future<Void> readVisitorsWith(Condition documents) {
    return events
        .inPortionsOf(eventsPerPortion() / EVENTS_PER_VISITOR)
        .forEachPortion(
            documents,
            List.of(HitColumns.VISITOR),
            (portion, bounds, earlier) ->
                visitorsIn(portion)
                    .compose(visitors -> read(Condition.all(events.all(), visitors), earlier)))
        .compose(read -> finish());
  }

  private Future<Condition> visitorsIn(Condition documents) {
    String visitor = HitColumns.VISITOR.name();
    return events
        .run(documents, all -> all.pipe("STATS ids = VALUES(%s)", visitor).pipe("LIMIT 1"))
        .compose(
            budget.onWorker(
                rows ->
                    Condition.oneOf(
                        HitColumns.VISITOR, rows.get(0).numbers("ids").boxed().toList())));
  }

  /** No event is delivered, and the read does not end, before the earlier reads have ended. */
  private Future<Void> read(Condition documents, Future<Void> earlierReads) {
    JourneyEventLines lines = events.lines();
    return events
        .inPortionsOf(eventsPerPortion())
        .forEachPortion(
            documents,
            List.of(HitColumns.VISITOR, EventColumns.DATE, HitColumns.POSITION),
            (portion, bounds, earlierPortions) ->
                events
                    .run(portion, lines::write)
                    .compose(rows -> Future.all(earlierReads, earlierPortions).map(rows))
                    .compose(rows -> budget.consume(rows, this::deliver)))
        .compose(read -> earlierReads);
  }

  private int eventsPerPortion() {
    return EVENTS_PER_PORTION / (1 + events.lines().storedDimensions.size() / 2);
  }

  private void deliver(EsqlRow row) {
    List<JourneyEvent> ordered =
        PackedLine.allIn(row)
            .map(events.lines()::read)
            .filter(
                each ->
                    each.choices() != 0 && events.members().admit(each.visitor(), each.session()))
            .sorted(JourneyReader::inOrder)
            .toList();
    budget.holdBytes((long) ordered.size() * EVENT_BYTES);
    for (JourneyEvent event : ordered) {
      switchVisitor(event.visitor());
      listeners.forEach(listener -> listener.onEvent(event));
    }
    budget.holdBytes((long) -ordered.size() * EVENT_BYTES);
  }

  /** This is spelt out, since it runs for every event and a chain of comparators is slow. */
  private static int inOrder(JourneyEvent one, JourneyEvent other) {
    if (one.visitor() != other.visitor()) {
      return Long.compare(one.visitor(), other.visitor());
    }
    return one.time() != other.time()
        ? Long.compare(one.time(), other.time())
        : Long.compare(one.position(), other.position());
  }

  private Future<Void> finish() {
    return budget.consume(List.of(0L), this::switchVisitor);
  }

  private void switchVisitor(long next) {
    if (currentVisitor != 0 && currentVisitor != next) {
      listeners.forEach(Listener::onEndOfVisitor);
    }
    currentVisitor = next;
  }
}
