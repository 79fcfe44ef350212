package dev.stackroll.maintenance.backfill;

import static java.util.Objects.requireNonNull;

import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.writer.BackfillRowWriter;
import io.vertx.core.Future;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The events that one step of a backfill has read, summed into one definition's rows. */
final class BackfillStep {
  /** The writers wait while a step's rows are written, and each sum is up to four of them. */
  private static final int ENOUGH_SUMS = 2_000;

  /** This bounds what a crash repeats, and how long the other backfills wait. */
  private static final int ENOUGH_EVENTS = 20 * MissedEvents.PAGE_EVENTS;

  private final AnalyticsRules rules;
  private final Instant now;
  private final HitRowBuilder rows;
  private BackfillProgress.@Nullable Place last;
  private int events;
  private boolean atEnd;

  /**
   * The rules must be the current ones, so that no row goes into a tier or a slice that has
   * expired.
   */
  BackfillStep(BackfillProgress backfill, AnalyticsRules rules, Instant now) {
    this.rules = rules;
    this.now = now;
    rows = new HitRowBuilder(definition -> definition.id() == backfill.definition());
    last = backfill.after();
  }

  /** Reads on until it has enough, or the history ends. */
  Future<BackfillStep> fill(MissedEvents missedEvents) {
    return missedEvents
        .page(last)
        .compose(
            page -> {
              page.forEach(this::add);
              atEnd = page.size() < MissedEvents.PAGE_EVENTS;
              return atEnd || rows.size() >= ENOUGH_SUMS || events >= ENOUGH_EVENTS
                  ? Future.succeededFuture(this)
                  : fill(missedEvents);
            });
  }

  private void add(SessionizedHit hit) {
    // The event is counted as if it arrived now, since the arrival decides which tiers keep it.
    rows.add(
        new SessionizedHit(
            hit.id(),
            hit.projectId(),
            now,
            hit.rulesVersion(),
            hit.visitor(),
            hit.hit(),
            hit.step()),
        rules);
    last = new BackfillProgress.Place(hit.hit().time(), hit.id());
    events++;
  }

  /** The rows and the backfill's new place commit together. */
  Future<Void> store(BackfillProgress backfill, BackfillRowWriter writer) {
    return events == 0
        ? Future.succeededFuture()
        : writer.add(
            rows,
            transaction ->
                BackfillStore.advance(transaction, backfill, events, requireNonNull(last)));
  }

  boolean atEnd() {
    return atEnd;
  }
}
