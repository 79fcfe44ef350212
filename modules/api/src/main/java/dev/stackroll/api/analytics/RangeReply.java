package dev.stackroll.api.analytics;

import dev.stackroll.api.json.Property;
import dev.stackroll.api.json.Schema;
import dev.stackroll.model.TimeRange;
import java.time.Instant;

/** The time that an answer covers. */
@Schema(name = "AnalyticsRange", optional = true)
public record RangeReply(Instant from, @Property("Not included.") Instant to) {
  static RangeReply of(TimeRange range) {
    return new RangeReply(range.start(), range.end());
  }
}
