package dev.stackroll.analytics.rules;

import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Tier;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;

/** The kinds of data that each have a retention rule. */
public enum Kept {
  TRACKED_EVENTS,
  STACKED_EVENTS,
  MINUTE_ROWS,
  HOUR_ROWS,
  DAY_ROWS;

  /** The spelling in the API. */
  public String key() {
    return Text.lower(name());
  }

  public Retention.Keep in(Retention retention) {
    return switch (this) {
      case TRACKED_EVENTS -> retention.tracked();
      case STACKED_EVENTS -> retention.stacked();
      case MINUTE_ROWS -> retention.minutes();
      case HOUR_ROWS -> retention.hours();
      case DAY_ROWS -> retention.days();
    };
  }

  /** The time from which all of it is kept, unless it is switched off. */
  public Optional<Instant> wholeFrom(Retention retention, Instant now, ZoneId zone) {
    Instant cutoff = in(retention).cutoff(now);
    if (cutoff.equals(TimeRange.LATEST)) {
      return Optional.empty();
    }
    // The day that holds the cutoff is kept whole, wherever the zone lets it start.
    boolean local = this == DAY_ROWS && cutoff.isAfter(TimeRange.EARLIEST);
    return Optional.of(
        local ? Tier.DAY.startOf(retention.firstBucket(Tier.DAY, now, zone), zone) : cutoff);
  }

  Retention replace(Retention retention, Retention.Keep keep) {
    Function<Kept, Retention.Keep> of = kind -> kind == this ? keep : kind.in(retention);
    return new Retention(
        of.apply(STACKED_EVENTS),
        of.apply(TRACKED_EVENTS),
        of.apply(MINUTE_ROWS),
        of.apply(HOUR_ROWS),
        of.apply(DAY_ROWS));
  }
}
