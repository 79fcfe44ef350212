package dev.stackroll.analytics.query.plan;

import com.carrotsearch.hppc.LongHashSet;
import dev.stackroll.model.query.QueryPlan;
import dev.stackroll.model.query.Segment;
import dev.stackroll.search.condition.Condition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The visitors and sessions that are in all of a query's segments, in one range.
 *
 * @param portions together they hold all events of the members
 */
public record SegmentMembers(List<Matched> segments, List<Portion> portions) {
  public static final SegmentMembers EVERYONE = of(List.of());

  /**
   * The visitors or sessions that have a segment's event.
   *
   * @param visitors those ids, or the visitors of those sessions; null if they are not known
   */
  public record Matched(
      Segment segment, LongHashSet ids, @Nullable LongHashSet visitors, QueryPlan plan) {
    boolean isOfSessions() {
      return segment.scope() == Segment.Unit.SESSIONS;
    }

    boolean admits(long id) {
      return (id != 0 && ids.contains(id)) != segment.exclude();
    }
  }

  /**
   * All events of some visitors, none of whom is in another portion.
   *
   * @param isDecided whether all of the events are members'. If not, each must be {@linkplain
   *     #admit admitted}.
   */
  public record Portion(Condition visitors, boolean isDecided) {}

  public static SegmentMembers of(List<Matched> segments) {
    return new SegmentMembers(segments, new MemberPortioner(segments).portions());
  }

  /** Gives the members as far as they must still be tested among a portion's events. */
  public SegmentMembers within(Portion portion) {
    return portion.isDecided() ? EVERYONE : this;
  }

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

  /**
   * An id is 0 if the event has none. Such an event is in no segment, so every excluding segment
   * admits it.
   */
  public boolean admit(long visitor, long session) {
    for (Matched each : segments) {
      if (!each.admits(each.isOfSessions() ? session : visitor)) {
        return false;
      }
    }
    return true;
  }
}
