package dev.stackroll.analytics.rules;

import dev.stackroll.model.Keyed;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.search.client.IndexNames;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The kinds of raw event and of rollup row that each have a retention rule. */
public enum RetainedData implements Keyed {
  TRACKED_EVENTS,
  STACKED_EVENTS,
  MINUTE_ROWS,
  HOUR_ROWS,
  DAY_ROWS;

  /** Lists the tiers of rollup rows that it stands for. Raw events have none. */
  public List<RollupTier> tiers() {
    return switch (this) {
      case TRACKED_EVENTS, STACKED_EVENTS -> List.of();
      case MINUTE_ROWS -> List.of(RollupTier.MINUTE);
      case HOUR_ROWS -> List.of(RollupTier.HOUR);
      case DAY_ROWS -> List.of(RollupTier.DAY, RollupTier.MONTH);
    };
  }

  public boolean isRaw() {
    return tiers().isEmpty();
  }

  /** Only a kind of raw event has indices. */
  public String indexAlias(IndexNames names) {
    return this == STACKED_EVENTS ? names.events() : names.hits();
  }

  public Retention.KeepRule in(Retention retention) {
    if (isRaw()) {
      return this == STACKED_EVENTS ? retention.stacked() : retention.tracked();
    }
    return retention.of(tiers().get(0));
  }

  /** Gives the time from which none of it is missing, or nothing if it is not kept at all. */
  public Optional<Instant> completeFrom(Retention retention, Instant now, ZoneId zone) {
    Instant cutoff = in(retention).completeFrom(now);
    if (cutoff.equals(TimeRange.LATEST)) {
      return Optional.empty();
    }
    // The day that holds the cutoff is kept complete, wherever the zone lets it start.
    boolean local = this == DAY_ROWS && cutoff.isAfter(TimeRange.EARLIEST);
    return Optional.of(
        local
            ? RollupTier.DAY.startOf(retention.firstCompleteBucket(RollupTier.DAY, now, zone), zone)
            : cutoff);
  }

  boolean isLengthened(Retention before, Retention after) {
    Integer old = in(before).days();
    Integer days = in(after).days();
    return old != null && (days == null || days > old);
  }

  Retention replace(Retention retention, Retention.KeepRule keep) {
    Function<RetainedData, Retention.KeepRule> of =
        kind -> kind == this ? keep : kind.in(retention);
    return new Retention(
        of.apply(STACKED_EVENTS),
        of.apply(TRACKED_EVENTS),
        of.apply(MINUTE_ROWS),
        of.apply(HOUR_ROWS),
        of.apply(DAY_ROWS));
  }
}
