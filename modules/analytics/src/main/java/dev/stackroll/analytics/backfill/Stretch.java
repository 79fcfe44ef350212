package dev.stackroll.analytics.backfill;

import static java.util.Objects.requireNonNull;

import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.rollup.HitRows;
import dev.stackroll.rollup.RebuiltRows;
import io.vertx.core.Future;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The events that one step of a build has read, summed into one definition's rows. */
final class Stretch {
  /** The writers wait while a step's rows are written, and each sum is up to four of them. */
  private static final int ENOUGH_SUMS = 2_000;

  /** Bounds what a crash repeats, and how long the other builds wait. */
  private static final int ENOUGH_EVENTS = 20 * History.PAGE_EVENTS;

  private final Rules rules;
  private final Instant now;
  private final HitRows rows;
  private Backfill.@Nullable Place last;
  private int events;
  private boolean atEnd;

  /** The rules are today's, so that no row goes into a tier or a slice that has expired. */
  Stretch(Backfill build, Rules rules, Instant now) {
    this.rules = rules;
    this.now = now;
    rows = new HitRows(definition -> definition.id() == build.definition());
    last = build.after();
  }

  /** Reads on until it has enough, or the history ends. */
  Future<Stretch> fill(History history) {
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
    // As if it arrived now, since the arrival decides which tiers keep it.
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

  /** The rows and the build's new place commit together. */
  Future<Void> store(Backfill build, RebuiltRows table) {
    return events == 0
        ? Future.succeededFuture()
        : table.add(
            rows,
            transaction -> Backfills.advance(transaction, build, events, requireNonNull(last)));
  }

  boolean atEnd() {
    return atEnd;
  }
}
