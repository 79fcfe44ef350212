package dev.stackroll.analytics.query.rollup;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter.Lookup;
import dev.stackroll.analytics.query.model.ResultCell;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.result.CellCollector;
import dev.stackroll.analytics.query.rollup.RollupStatement.Span;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.EventCurrency;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.rollup.blocks.BlockCursor;
import dev.stackroll.rollup.blocks.BlockKey;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import dev.stackroll.rollup.measures.ValueSums;
import dev.stackroll.rollup.sketch.VisitorSketch;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Adds a sub-query's rows from their blocks to its cells. It first sums the rows of each group and
 * time by itself, since the collector is shared, and since sketches merge far faster in bulk.
 */
final class RowAdder {
  /** The sums go to the collector once they take about this much. */
  private static final int MAX_HELD_BYTES = 2 << 20;

  private static final int SUM_BYTES = 256;
  private static final int SKETCH_BYTES = 48;

  /** One is made for every row, and comparing lists would take most of a read's time. */
  private static final class Key {
    final Instant time;
    final @Nullable String[] group;

    Key(Instant time, @Nullable String[] group) {
      this.time = time;
      this.group = group;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && time.equals(that.time)
          && Arrays.equals(group, that.group);
    }

    @Override
    public int hashCode() {
      return 31 * time.hashCode() + Arrays.hashCode(group);
    }
  }

  private static final class Sum {
    final Measures measures = new Measures();
    final List<VisitorSketch> sketches = new ArrayList<>();
    long countedVisitors;
  }

  private final RollupStatement statement;
  private final SubQuery query;
  private final CellCollector collector;
  private final Predicate<Lookup> filter;
  private final List<String> dimensions;
  private final List<String> grouped;
  private final int[] placesOfGrouped;
  private final SumMeasure[] wantedSums;

  private final Map<Key, Sum> sums = new HashMap<>();
  private long heldBytes;

  RowAdder(RollupStatement statement, CellCollector collector) {
    this.statement = statement;
    this.collector = collector;
    query = statement.query;
    filter = RowFilter.of(query.filter());
    dimensions = statement.definition.dimensions();
    grouped = DimensionNames.stored(query.groupBy().stream());
    placesOfGrouped = grouped.stream().mapToInt(dimensions::indexOf).toArray();
    wantedSums =
        query.kinds().stream()
            .flatMap(kind -> ResultCell.sumsOf(kind).stream())
            .toArray(SumMeasure[]::new);
  }

  void add(Row block) {
    BlockCursor.forEachRow(block, new SpanRows(statement.spans.get(block.getInteger("span"))));
    if (heldBytes > MAX_HELD_BYTES) {
      handOver();
    }
  }

  /** Call it after the last block. */
  void handOver() {
    sums.forEach(
        (key, sum) -> {
          sum.measures.visitors().addAll(sum.sketches);
          Lookup stored = name -> key.group[grouped.indexOf(name)];
          Lookup all = query.timeline().withTimeDimensions(key.time, stored);
          collector.add(key.time, all, sum.measures, sum.countedVisitors);
        });
    sums.clear();
    heldBytes = 0;
  }

  /** Takes the rows of one block, which come bucket by bucket. */
  private final class SpanRows implements Consumer<BlockCursor> {
    private final Span span;
    private long minute = Long.MIN_VALUE;
    private Instant time = query.timeline().range().start();

    /** It is null while the bucket is not wanted. */
    private @Nullable Lookup values;

    SpanRows(Span span) {
      this.span = span;
    }

    @Override
    public void accept(BlockCursor row) {
      if (row.minute() != minute) {
        minute = row.minute();
        values = span.minutes().contains(minute) ? enterBucket(row) : null;
      }
      if (values != null && statement.event.isOf(row) && filter.test(values)) {
        Sum sum = sumOf(row);
        for (SumMeasure measure : wantedSums) {
          sum.measures.add(measure, row.sum(measure));
        }
        addVisitors(row, sum);
        if (!query.valueNames().isEmpty()) {
          addValues(row, sum);
        }
      }
    }

    private Lookup enterBucket(BlockCursor row) {
      if (query.timeline().hasBreaks()) {
        time = Comparators.max(query.timeline().range().start(), timeOfBucket().start());
      }
      return name -> {
        int place = dimensions.indexOf(name);
        return place < 0 ? query.timeline().timeDimension(name, time) : row.value(place);
      };
    }

    private Sum sumOf(BlockCursor row) {
      @Nullable String[] group = new String[placesOfGrouped.length];
      for (int i = 0; i < group.length; i++) {
        group[i] = row.value(placesOfGrouped[i]);
      }
      var key = new Key(time, group);
      Sum sum = sums.get(key);
      if (sum == null) {
        sum = new Sum();
        sums.put(key, sum);
        heldBytes += SUM_BYTES;
      }
      return sum;
    }

    private void addVisitors(BlockCursor row, Sum sum) {
      if (!span.needsSketches()) {
        sum.countedVisitors += row.visitors();
      } else if (row.visitors() > 0) {
        VisitorSketch sketch = row.sketch();
        sum.sketches.add(sketch);
        heldBytes += SKETCH_BYTES + sketch.bytes();
      }
    }

    /** What a row lacks must be noted before it is merged with others. */
    private void addValues(BlockCursor row, Sum sum) {
      ValueSums values = row.valueSums();
      query.valueNames().stream().filter(values::mayHaveLost).forEach(collector::noteLostValue);
      int currency = dimensions.indexOf(EventCurrency.DIMENSION);
      for (String name : query.moneyNames()) {
        // A row's own currency also holds for its sums of an unknown one.
        if (currency >= 0) {
          values.identifyCurrency(name, EventCurrency.of(row.value(currency)));
        } else if (values.get(name, EventCurrency.UNKNOWN) != null) {
          collector.noteUnknownCurrency(name, timeOfBucket());
        }
      }
      sum.measures.values().add(values);
      heldBytes += (long) SUM_BYTES * values.size();
    }

    private TimeRange timeOfBucket() {
      RollupTier tier = span.tier();
      Instant bucket = BlockKey.bucketAt(minute);
      return new TimeRange(
          tier.startOf(bucket, statement.zone), tier.startOf(tier.next(bucket), statement.zone));
    }
  }
}
