package dev.stackroll.analytics.query.raw;

import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.rollup.measures.Measures;
import java.util.HashMap;
import java.util.Map;

/** All groups of one scan, from which a query's totals, its list and its page are each added up. */
final class SharedRawGroups {
  /** This ends a scan whose groups are too many to keep. */
  static final class TooMany extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooMany() {
      super(null, null, false, false);
    }
  }

  /** A group takes about this much beside its texts, for each unit of {@link Measures#weight}. */
  private static final int GROUP_BYTES = 384;

  private static final class Sums {
    final Measures measures = new Measures();
    long countedVisitors;
  }

  private final RawScan scan;
  private final long maxBytes;
  private final Map<RawGroup.Key, Sums> groups = new HashMap<>();
  private long bytes;

  SharedRawGroups(RawScan scan, long maxBytes) {
    this.scan = scan;
    this.maxBytes = maxBytes;
  }

  synchronized void add(RawGroup group) {
    Sums sums = groups.computeIfAbsent(group.key(), this::newGroup);
    bytes -= (long) sums.measures.weight() * GROUP_BYTES;
    sums.measures.add(group.measures(scan));
    sums.countedVisitors += group.countedVisitors();
    bytes += (long) sums.measures.weight() * GROUP_BYTES;
    if (bytes > maxBytes) {
      throw new TooMany();
    }
  }

  private Sums newGroup(RawGroup.Key key) {
    bytes += GROUP_BYTES + key.dimensions().values().stream().mapToLong(String::length).sum();
    return new Sums();
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized void addTo(CellCollector collector, Timeline timeline, DimensionFilter wanted) {
    groups.forEach(
        (key, sums) -> {
          DimensionFilter.Lookup values = key.on(timeline);
          if (wanted.holds(values)) {
            collector.add(key.time(), values, sums.measures, sums.countedVisitors);
          }
        });
  }
}
