package dev.stackroll.analytics.backfill;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.rollup.HitRows;
import dev.stackroll.rollup.RebuiltRows;
import io.vertx.core.Future;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The events that one step of a backfill has read, summed into one definition's rows. */
final class BackfillStep {
  /** The writers wait while a step's rows are written, and each sum is up to four of them. */
  private static final int ENOUGH_SUMS = 2_000;

  /** This bounds what a crash repeats, and how long the other backfills wait. */
  private static final int ENOUGH_EVENTS = 20 * History.PAGE_EVENTS;

  private final Rules rules;
  private final Instant now;
  private final HitRows rows;
  private Backfill.@Nullable Place last;
  private int events;
  private boolean atEnd;

  /**
   * The rules must be the current ones, so that no row goes into a tier or a slice that has
   * expired.
   */
  BackfillStep(Backfill backfill, Rules rules, Instant now) {
    this.rules = rules;
    this.now = now;
    rows = new HitRows(definition -> definition.id() == backfill.definition());
    last = backfill.after();
  }

  /** Reads on until it has enough, or the history ends. */
  Future<BackfillStep> fill(History history) {
    return history
        .page(last)
        .compose(
            page -> {
              page.forEach(this::add);
              atEnd = page.size() < History.PAGE_EVENTS;
              return atEnd || rows.size() >= ENOUGH_SUMS || events >= ENOUGH_EVENTS
                  ? Future.succeededFuture(this)
                  : fill(history);
            });
  }

  private void add(CountedHit hit) {
    // The event is counted as if it arrived now, since the arrival decides which tiers keep it.
    rows.add(
        new CountedHit(
            hit.id(),
            hit.projectId(),
            now,
            hit.rulesVersion(),
            hit.visitor(),
            hit.hit(),
            hit.step()),
        rules);
    last = new Backfill.Place(hit.hit().time(), hit.id());
    events++;
  }

  /** The rows and the backfill's new place commit together. */
  Future<Void> store(Backfill backfill, RebuiltRows table) {
    return events == 0
        ? Future.succeededFuture()
        : table.add(
            rows,
            transaction -> Backfills.advance(transaction, backfill, events, requireNonNull(last)));
  }

  boolean atEnd() {
    return atEnd;
  }
}
