package dev.stackroll.api.analytics;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.schema.Property;
import dev.stackroll.model.schema.Schema;
import java.time.Instant;

/** The time that an answer covers. */
@Schema(name = "AnalyticsRange", optional = true)
public record RangeReply(Instant from, @Property("Not included.") Instant to) {
  static RangeReply of(TimeRange range) {
    return new RangeReply(range.start(), range.end());
  }
}
