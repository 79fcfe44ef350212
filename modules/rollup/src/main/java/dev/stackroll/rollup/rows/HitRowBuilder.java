package dev.stackroll.rollup.rows;

import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.analytics.SessionizedHit;
import dev.stackroll.rollup.measures.HitContribution;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Sums hits into deltas for every definition and tier that takes them. Hits that share a bucket in
 * each tier are summed once, and only the sums are spread over the tiers.
 */
public final class HitRowBuilder {
  /** Beside its time, these decide which rows a hit adds to. */
  private record Circumstances(long projectId, int rulesVersion, long arrivalDay) {}

  /** A time throughout which hits add to the same sums. */
  private record Period(TimeRange range, List<SeriesSums> sums) {}

  /** Automatic definitions have fewer tiers, so their sums are kept apart. */
  private record Span(long projectId, boolean automatic, List<RowBucket> buckets) {}

  private final Predicate<RollupDefinition> wanted;
  private final Map<Span, SeriesSums> bySpan = new HashMap<>();
  private final Map<Circumstances, NavigableMap<Instant, Period>> periods = new HashMap<>();
  private int size;

  public HitRowBuilder() {
    this(definition -> true);
  }

  /** Sums only the wanted definitions. */
  public HitRowBuilder(Predicate<RollupDefinition> wanted) {
    this.wanted = wanted;
  }

  /** The hit's arrival decides which tiers still keep its time, so this never reads the clock. */
  public void add(SessionizedHit hit, AnalyticsRules rules) {
    add(hit, HitContribution.of(hit), rules);
  }

  /** Several builders may be given the same contributions of a hit. */
  public void add(SessionizedHit hit, List<HitContribution> contributions, AnalyticsRules rules) {
    long arrivalDay = LocalDate.ofInstant(hit.arrival(), ZoneOffset.UTC).toEpochDay();
    NavigableMap<Instant, Period> known =
        periods.computeIfAbsent(
            new Circumstances(hit.projectId(), rules.version(), arrivalDay),
            first -> new TreeMap<>());
    for (HitContribution contribution : contributions) {
      for (SeriesSums sums : sumsAt(known, hit, rules, contribution.time())) {
        size += sums.add(contribution, rules);
      }
    }
  }

  /** Counts the sums held. Each becomes a row in up to four tiers. */
  public int size() {
    return size;
  }

  /** The rows share their measures, and one key may come several times. */
  public void forEach(Consumer<HitRow> action) {
    Map<Series, Series> hashedOnce = new HashMap<>();
    bySpan.forEach(
        (span, sums) ->
            sums.forEach(
                (series, measures) -> {
                  Series shared = hashedOnce.computeIfAbsent(series, first -> first);
                  for (RowBucket bucket : span.buckets()) {
                    var key = new HitRow.HitKey(shared, bucket.tier(), bucket.start());
                    action.accept(new HitRow(key, measures));
                  }
                }));
  }

  /** Finding a time's buckets costs more than summing a hit, so it is done once for each period. */
  private List<SeriesSums> sumsAt(
      NavigableMap<Instant, Period> known, SessionizedHit hit, AnalyticsRules rules, Instant time) {
    Map.Entry<Instant, Period> before = known.floorEntry(time);
    if (before != null && before.getValue().range().contains(time)) {
      return before.getValue().sums();
    }
    Period period = periodAround(time, hit, rules);
    known.put(period.range().start(), period);
    return period.sums();
  }

  private Period periodAround(Instant time, SessionizedHit hit, AnalyticsRules rules) {
    ZoneId zone = rules.zone();
    TimeRange range = TimeRange.ALL;
    Map<Boolean, SeriesSums> byAutomatic = new HashMap<>();
    for (RollupDefinition definition : rules.definitions()) {
      if (wanted.test(definition) && !byAutomatic.containsKey(definition.automatic())) {
        Retention retention = definition.rowRetention(rules.retention());
        var span =
            new Span(
                hit.projectId(),
                definition.automatic(),
                buckets(time, hit.arrival(), retention, zone));
        byAutomatic.put(definition.automatic(), bySpan.computeIfAbsent(span, this::newSums));
        range = withinOneRow(range, time, retention, zone);
      }
    }
    return new Period(range, List.copyOf(byAutomatic.values()));
  }

  /** Cuts the range to the row around the time, in each tier that the retention has at all. */
  private static TimeRange withinOneRow(
      TimeRange range, Instant time, Retention retention, ZoneId zone) {
    TimeRange cut = range;
    for (RollupTier tier : RollupTier.values()) {
      if (!retention.of(tier).keepsNothing()) {
        TimeRange row = tier.rowAround(time, zone);
        cut = cut.from(row.start()).until(row.end());
      }
    }
    return cut;
  }

  private SeriesSums newSums(Span span) {
    return new SeriesSums(
        span.projectId(), wanted.and(each -> each.automatic() == span.automatic()));
  }

  private static List<RowBucket> buckets(
      Instant time, Instant arrival, Retention retention, ZoneId zone) {
    List<RowBucket> kept = new ArrayList<>();
    for (RollupTier tier : RollupTier.values()) {
      Instant bucket = tier.bucketOf(time, zone);
      if (!bucket.isBefore(retention.firstBucket(tier, arrival, zone))) {
        kept.add(new RowBucket(tier, bucket));
      }
    }
    return kept;
  }
}
