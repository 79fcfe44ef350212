package dev.stackroll.analytics.query.plan;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.query.Segment;
import java.util.List;
import java.util.stream.Stream;

/** The visitors and sessions that are in all of a query's segments, in one range. */
public record SegmentMembers(List<SegmentMembers.Matched> segments) {
  public static final SegmentMembers EVERYONE = new SegmentMembers(List.of());

  /** The visitors or sessions that have a segment's event. */
  public record Matched(Segment segment, LongHashSet ids, QueryPlan plan) {}

  public QueryPlan plan() {
    return QueryPlan.of(segments.stream().map(Matched::plan).toList());
  }

  public boolean areEveryone() {
    return segments.isEmpty();
  }

  /** Lists the events of the segments whose members are not known for the whole range. */
  public Stream<String> incompleteEvents() {
    return segments.stream()
        .filter(each -> !each.plan().isComplete())
        .map(each -> each.segment().events().event());
  }

  public boolean needSessions() {
    return segments.stream().anyMatch(each -> each.segment().scope() == Segment.Unit.SESSIONS);
  }

  /**
   * An id is 0 if the event has none. Such an event is in no segment, so every excluding segment
   * admits it.
   */
  public boolean admit(long visitor, long session) {
    for (Matched each : segments) {
      long id = each.segment().scope() == Segment.Unit.VISITORS ? visitor : session;
      if ((id != 0 && each.ids().contains(id)) == each.segment().exclude()) {
        return false;
      }
    }
    return true;
  }
}
