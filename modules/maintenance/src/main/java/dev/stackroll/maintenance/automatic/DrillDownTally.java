package dev.stackroll.maintenance.automatic;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.math.IntMath;
import dev.stackroll.analytics.AnalyticsEndpoints.DrillDowns;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.query.QueryPlan.DrillDown;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts how often each drill-down is asked. It is kept in memory, since a count soon recurs. */
final class DrillDownTally {
  /** One screen asks a drill-down two or three times, and one look should build nothing. */
  private static final int ENOUGH_ASKS = 5;

  private static final Duration COUNTED_PERIOD = Duration.ofDays(1);

  /** Past this many, the drill-down that was asked longest ago is forgotten. */
  private static final int MAX_DRILL_DOWNS = 10_000;

  /** A drill-down that was asked often enough, with the span of the ranges that it was asked of. */
  record Wish(List<String> dimensions, String event, TimeRange range) {}

  /** What has come up since the last look, by project. */
  record News(Multimap<Long, Wish> wishes, Multimap<Long, Integer> usedRollups) {
    News() {
      this(HashMultimap.create(), HashMultimap.create());
    }
  }

  private record Key(long projectId, List<String> dimensions, String event) {}

  private record Asks(int count, Instant since, TimeRange range) {
    Asks and(Asks later) {
      return later.since.isAfter(since.plus(COUNTED_PERIOD))
          ? later
          : new Asks(count + 1, since, range.span(later.range));
    }

    /** A wish that was refused comes up again whenever its count has doubled. */
    boolean makeAWish() {
      return count % ENOUGH_ASKS == 0 && IntMath.isPowerOfTwo(count / ENOUGH_ASKS);
    }
  }

  private final Map<Key, Asks> asked =
      CacheBuilder.newBuilder().maximumSize(MAX_DRILL_DOWNS).<Key, Asks>build().asMap();

  private News news = new News();

  /** A query counts once, however many of its reads are the same drill-down. */
  void add(DrillDowns query, Instant now) {
    Map<Key, TimeRange> unserved = new HashMap<>();
    for (DrillDown read : query.reads()) {
      var key = new Key(query.projectId(), read.dimensions(), read.event());
      if (read.rollup() == null) {
        unserved.merge(key, read.range(), TimeRange::span);
      } else {
        asked.remove(key);
        news.usedRollups().put(query.projectId(), read.rollup());
      }
    }
    unserved.forEach((key, range) -> count(key, new Asks(1, now, range)));
  }

  private void count(Key key, Asks one) {
    Asks all = asked.merge(key, one, Asks::and);
    if (all.makeAWish() && news.wishes().size() < MAX_DRILL_DOWNS) {
      news.wishes().put(key.projectId(), new Wish(key.dimensions(), key.event(), all.range()));
    }
  }

  News takeNews() {
    News taken = news;
    news = new News();
    return taken;
  }
}
