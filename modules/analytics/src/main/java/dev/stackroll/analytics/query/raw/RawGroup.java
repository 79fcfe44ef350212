package dev.stackroll.analytics.query.raw;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.RawStatistic;
import dev.stackroll.analytics.query.model.SampleSource;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.rollup.measures.GroupedMeasures;
import dev.stackroll.rollup.measures.Measures;
import dev.stackroll.rollup.measures.SumMeasure;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What Elasticsearch has added up for one group of a scan's documents.
 *
 * @param sample empty unless the scan groups by its samples
 * @param numbers keyed by column
 * @param ids of visitors or sessions; empty unless the statement lists them
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record RawGroup(Key key, String sample, String currency, Map<String, Long> numbers, long[] ids) {
  static final String TIMES = "times";
  static final String FIRST = "earliest";
  static final String LAST = "latest";
  static final String VISITORS = "visitors";

  /**
   * Says where a group belongs.
   *
   * @param time no break of the timeline lies between this and any of the documents
   * @param dimensions lacks those that are missing
   */
  record Key(Instant time, Map<String, String> dimensions) {
    DimensionFilter.Lookup on(Timeline timeline) {
      return timeline.withTimeDimensions(time, dimensions::get);
    }
  }

  RawGroup with(String dimension, String value) {
    Map<String, String> dimensions = new HashMap<>(key.dimensions());
    dimensions.put(dimension, value);
    return new RawGroup(new Key(key.time(), dimensions), sample, currency, numbers, ids);
  }

  long countedVisitors() {
    return number(VISITORS);
  }

  Measures measures(RawScan scan) {
    SampleSource value = scan.sampleSource();
    if (value != null) {
      return GroupedMeasures.value(
          value.name(), currency, Double.parseDouble(sample), number(TIMES));
    }
    Measures measures = ids.length == 0 ? new Measures() : GroupedMeasures.visitors(ids);
    scan.sums().keySet().forEach(sum -> measures.add(sum, number(sum.column())));
    return measures;
  }

  List<RawStatistic.Sample> samples(SampleSource source) {
    long[] keys =
        switch (source.kind()) {
          case VISITOR, SESSION -> Arrays.stream(ids).filter(id -> id != 0).toArray();
          case EXIT -> new long[] {Long.parseLong(sample)};
          // Adding zero turns -0.0 into 0.0.
          case VALUE -> new long[] {Double.doubleToLongBits(Double.parseDouble(sample) + 0.0)};
          case DIMENSION -> new long[] {Hashing.murmur3_128().hashString(sample, UTF_8).asLong()};
        };
    long times =
        number(source.kind() == SampleSource.Kind.EXIT ? SumMeasure.EXITS.column() : TIMES);
    return Arrays.stream(keys)
        .mapToObj(each -> new RawStatistic.Sample(each, times, number(FIRST), number(LAST)))
        .toList();
  }

  private long number(String column) {
    return numbers.getOrDefault(column, 0L);
  }
}
