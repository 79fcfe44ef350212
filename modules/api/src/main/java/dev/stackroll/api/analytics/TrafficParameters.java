package dev.stackroll.api.analytics;

import dev.stackroll.api.json.InQuery;
import dev.stackroll.api.stacks.ZoneParameters;
import dev.stackroll.model.query.Segment;
import dev.stackroll.model.schema.Property;
import java.util.List;

/** Says which traffic a report or a study of impact covers. */
@InQuery
public record TrafficParameters(
    @Property(byDefault = "30d") String time,
    ZoneParameters zone,
    @Property(value = "For impact, on the dimensions of a session.", example = "country:DE")
        String filter,
    @Property(
            value = "Such as: sessions with purchase where dimensions.plan:pro",
            alsoSpelt = "segments",
            maxItems = SegmentRequest.MAX_PER_QUERY)
        List<String> segment) {
  List<Segment> segments() {
    return segment.stream().map(words -> SegmentRequest.ofWords(words).segment()).toList();
  }
}
