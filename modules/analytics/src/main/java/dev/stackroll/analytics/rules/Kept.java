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
    Instant cutoff = in(retention).wholeFrom(now);
    if (cutoff.equals(TimeRange.LATEST)) {
      return Optional.empty();
    }
    // The day that holds the cutoff is kept whole, wherever the zone lets it start.
    boolean local = this == DAY_ROWS && cutoff.isAfter(TimeRange.EARLIEST);
    return Optional.of(
        local ? Tier.DAY.startOf(retention.firstWholeBucket(Tier.DAY, now, zone), zone) : cutoff);
  }

  /** Whether the second retention keeps more of it than the first. */
  boolean isLengthened(Retention before, Retention after) {
    Integer old = in(before).days();
    Integer days = in(after).days();
    return old != null && (days == null || days > old);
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
