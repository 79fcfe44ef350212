package dev.stackroll.maintenance.backfill;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.rules.BackfillProgress;
import dev.stackroll.analytics.rules.BackfillProgress.Place;
import dev.stackroll.analytics.rules.BackfillStore;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.rollup.measures.HitContribution;
import dev.stackroll.rollup.rows.HitRowBuilder;
import dev.stackroll.rollup.writer.BackfillRowWriter;
import io.vertx.core.Future;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of several backfills that share a pass over the events. It starts where the least
 * advanced one is, and each of the others joins in when the pass reaches its own place.
 */
final class BackfillStep {
  /**
   * This bounds a step's memory. A smaller step would take longer for each event, because even a
   * few thousand sums touch most blocks of a busy month, and each of those is rewritten whole.
   */
  private static final int ENOUGH_SUMS = 48_000;

  /** The writers wait while a definition's rows are written, and each sum is up to four of them. */
  private static final int ENOUGH_SUMS_OF_ONE_DEFINITION = 24_000;

  /** This bounds what a crash repeats, and how long the other backfills wait. */
  private static final int ENOUGH_EVENTS = 40_000;

  /** The events of this step that one definition has missed, summed into its rows. */
  private final class Share {
    final MissedEvents missed;
    final HitRowBuilder rows;
    int events;

    Share(MissedEvents missed) {
      this.missed = missed;
      rows = new HitRowBuilder(definition -> definition.id() == missed.definition().id());
    }

    void add(SessionizedHit event, List<HitContribution> contributions) {
      if (missed.include(event) && isBefore(Place.of(event))) {
        rows.add(event, contributions, rules);
        events++;
      }
    }

    boolean isBefore(Place place) {
      return Place.ORDER.compare(missed.backfill().after(), place) < 0;
    }

    /** The rows and the backfill's new place commit together. */
    Future<Void> store(BackfillRowWriter writer) {
      Place reached = last;
      BackfillProgress backfill = missed.backfill();
      return reached == null || !isBefore(reached)
          ? Future.succeededFuture()
          : writer.add(
              rows, transaction -> BackfillStore.advance(transaction, backfill, events, reached));
    }
  }

  private final AnalyticsRules rules;
  private final List<Share> shares;
  private @Nullable Place last;
  private int eventsRead;
  private boolean atEnd;

  /** The rules must be the current ones, so that no row goes into a tier that has expired. */
  BackfillStep(List<MissedEvents> backfills, AnalyticsRules rules) {
    this.rules = rules;
    shares = backfills.stream().map(Share::new).toList();
    last = backfills.get(0).backfill().after();
    backfills.forEach(each -> last = Comparators.min(last, each.backfill().after(), Place.ORDER));
  }

  /** Reads on until it has enough, or the history ends. */
  Future<BackfillStep> fill(EventPages pages) {
    return pages
        .after(last)
        .compose(
            page -> {
              page.forEach(this::add);
              atEnd = page.isEmpty();
              return atEnd || hasEnough() ? Future.succeededFuture(this) : fill(pages);
            });
  }

  private void add(SessionizedHit event) {
    List<HitContribution> contributions = HitContribution.of(event);
    shares.forEach(share -> share.add(event, contributions));
    last = Comparators.max(last, Place.of(event), Place.ORDER);
    eventsRead++;
  }

  private boolean hasEnough() {
    IntSummaryStatistics sums =
        shares.stream().mapToInt(share -> share.rows.size()).summaryStatistics();
    return eventsRead >= ENOUGH_EVENTS
        || sums.getSum() >= ENOUGH_SUMS
        || sums.getMax() >= ENOUGH_SUMS_OF_ONE_DEFINITION;
  }

  Future<Void> store(BackfillRowWriter writer) {
    Future<Void> stored = Future.succeededFuture();
    for (Share share : shares) {
      stored = stored.compose(earlier -> share.store(writer));
    }
    return stored;
  }

  boolean atEnd() {
    return atEnd;
  }
}
