package dev.stackroll.maintenance.backfill;

import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.schema.EventColumns;
import java.time.Instant;
import java.util.List;

/** The raw events that a definition has missed, as Elasticsearch and as Java tell them. */
record MissedEvents(BackfillProgress backfill, RollupDefinition definition) {
  Condition condition() {
    Condition hasStack = Condition.startsWith(HitColumns.NAME, Hit.STACKED_PREFIX);
    Condition named = Condition.oneOf(HitColumns.NAME, List.copyOf(definition.events()));
    Condition tracked =
        Condition.all(
            Condition.not(hasStack),
            since(backfill.from().tracked()),
            needsEveryTrackedEvent() ? Condition.always() : named);
    Condition stacked =
        Condition.all(
            hasStack,
            since(backfill.from().stacked()),
            definition.countsEvent(RollupDefinition.ANY_STACKED) ? Condition.always() : named);
    return Condition.all(
        Condition.is(EventColumns.PROJECT, Long.toString(backfill.projectId())),
        Condition.between(HitColumns.RULES, 0, definition.sinceVersion() - 1),
        Condition.any(tracked, stacked));
  }

  /** A backfill that joins a pass late must not make it read the others' events again. */
  Condition stillToCount() {
    BackfillProgress.Place reached = backfill.after();
    return reached == null ? condition() : Condition.all(condition(), since(reached.date()));
  }

  /** The event must be of the definition's project. */
  boolean include(SessionizedHit event) {
    String name = event.hit().name();
    return event.rulesVersion() < definition.sinceVersion()
        && !event.hit().time().isBefore(backfill.from().of(name))
        && (definition.countsEvent(name) || (!Hit.isStacked(name) && needsEveryTrackedEvent()));
  }

  boolean mayHaveStacks() {
    return definition.events().isEmpty() || definition.events().stream().anyMatch(Hit::isStacked);
  }

  /** Any tracked event can move the session sums, which sit on page views. */
  private boolean needsEveryTrackedEvent() {
    return definition.countsEvent(Hit.PAGEVIEW);
  }

  static Condition since(Instant first) {
    return Condition.within(EventColumns.DATE, TimeRange.ALL.from(first));
  }
}
