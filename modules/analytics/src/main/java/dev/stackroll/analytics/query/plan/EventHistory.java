package dev.stackroll.analytics.query.plan;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Retention;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says how far back some events go within one range, expired ones included. A time that no source
 * can answer lacks nothing if it is before that.
 *
 * @param starts no event of the subject lies in the range before this. One that is not listed may
 *     have events at any time.
 */
public record EventHistory(Map<MetricSubject, Instant> starts) {
  public static final EventHistory UNKNOWN = new EventHistory(Map.of());

  public boolean mayHaveEventsBefore(MetricSubject subject, Instant time) {
    return starts.getOrDefault(subject, TimeRange.EARLIEST).isBefore(time);
  }

  /** Says whether raw events of the subject may have expired in the range. */
  public boolean mayLackRawEvents(
      MetricSubject subject, TimeRange range, Retention retention, Instant now) {
    Instant completeFrom = retention.rawCompleteFrom(Stream.of(subject.event()), now);
    return range.start().isBefore(completeFrom)
        && mayHaveEventsBefore(subject, Comparators.min(completeFrom, range.end()));
  }
}
