package dev.stackroll.analytics.query.plan;

import com.carrotsearch.hppc.LongHashSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.stackroll.analytics.query.plan.SegmentMembers.Matched;
import dev.stackroll.analytics.query.plan.SegmentMembers.Portion;
import dev.stackroll.search.condition.Condition;
import dev.stackroll.search.condition.ValueCheck;
import dev.stackroll.search.hits.HitColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/**
 * Turns the members of segments into conditions that name a bounded number of visitors each.
 * Elasticsearch cannot look up sessions, so a visitor who has a segment's session is left
 * undecided.
 *
 * @param maxNamed the most visitors that one condition names
 */
record MemberPortioner(List<Matched> segments, int maxNamed) {
  /**
   * A list is sent again with every count and statement that reads a part of its portion. A longer
   * list also has more parts, so its cost grows with the square of its length.
   */
  private static final int MAX_NAMED_VISITORS = 5_000;

  MemberPortioner(List<Matched> segments) {
    this(segments, MAX_NAMED_VISITORS);
  }

  List<Portion> portions() {
    List<LongHashSet> required = knownVisitorsOf(false);
    long[] named =
        required.isEmpty()
            ? union(knownVisitorsOf(true))
            : Arrays.stream(required.get(0).toArray())
                .filter(visitor -> required.stream().allMatch(each -> each.contains(visitor)))
                .toArray();
    Arrays.sort(named);
    List<Portion> portions = new ArrayList<>();
    if (required.isEmpty()) {
      boolean areAllKnown = segments.stream().allMatch(each -> each.visitors() != null);
      allBut(named).forEach(others -> portions.add(new Portion(others, areAllKnown)));
    }
    for (boolean decided : new boolean[] {true, false}) {
      LongStream kept =
          Arrays.stream(named).filter(each -> isAdmitted(each) && isDecided(each) == decided);
      inLists(kept.toArray()).forEach(ids -> portions.add(new Portion(oneOf(ids), decided)));
    }
    return portions;
  }

  private List<LongHashSet> knownVisitorsOf(boolean excluding) {
    return segments.stream()
        .filter(each -> each.segment().exclude() == excluding)
        .map(Matched::visitors)
        .filter(Objects::nonNull)
        .toList();
  }

  private static long[] union(List<LongHashSet> sets) {
    var all = new LongHashSet();
    sets.forEach(all::addAll);
    return all.toArray();
  }

  private boolean isAdmitted(long visitor) {
    return segments.stream().allMatch(each -> each.isOfSessions() || each.admits(visitor));
  }

  private boolean isDecided(long visitor) {
    return segments.stream()
        .filter(Matched::isOfSessions)
        .map(Matched::visitors)
        .noneMatch(visitors -> visitors == null || visitors.contains(visitor));
  }

  /** Each condition covers a range of visitors, and the first also the events that have none. */
  private List<Condition> allBut(long[] sorted) {
    List<List<Long>> lists = inLists(sorted);
    List<Condition> ranges = new ArrayList<>();
    for (int index = 0; index < lists.size(); index++) {
      Condition fromThis = index == 0 ? Condition.always() : from(lists.get(index));
      Condition fromNext =
          index + 1 == lists.size() ? Condition.never() : from(lists.get(index + 1));
      ranges.add(
          Condition.all(fromThis, Condition.not(fromNext), Condition.not(oneOf(lists.get(index)))));
    }
    return ranges.isEmpty() ? List.of(Condition.always()) : ranges;
  }

  private List<List<Long>> inLists(long[] visitors) {
    return Lists.partition(Longs.asList(visitors), maxNamed);
  }

  private static Condition from(List<Long> sorted) {
    return Condition.between(HitColumns.VISITOR, sorted.get(0), Long.MAX_VALUE);
  }

  /** {@link Condition#oneOf} would keep a boxed copy of every id. */
  private static Condition oneOf(List<Long> visitors) {
    return new Condition.Test(
        HitColumns.VISITOR, new ValueCheck.OneOf(Collections.unmodifiableList(visitors)));
  }
}
