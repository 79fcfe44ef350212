package dev.stackroll.rollup.rows;

import com.google.common.collect.Iterables;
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
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Sums hits into deltas for every definition and tier that takes them. Hits that share a bucket in
 * each tier are summed once, and only the sums are spread over the tiers.
 */
public final class HitRowBuilder {
  /** A second decides the buckets, because every zone's offset is a whole number of minutes. */
  private record Moment(long projectId, int rulesVersion, long epochSecond, long arrivalDay) {}

  /** Automatic definitions have fewer tiers, so their sums are kept apart. */
  private record Span(long projectId, boolean automatic, List<RowBucket> buckets) {}

  private final Predicate<RollupDefinition> wanted;
  private final Map<Span, SeriesSums> bySpan = new HashMap<>();
  private final Map<Moment, List<SeriesSums>> byMoment = new HashMap<>();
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
    for (HitContribution contribution : HitContribution.of(hit)) {
      for (SeriesSums sums : sumsAt(hit, rules, contribution.time())) {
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

  private List<SeriesSums> sumsAt(SessionizedHit hit, AnalyticsRules rules, Instant time) {
    long arrivalDay = LocalDate.ofInstant(hit.arrival(), ZoneOffset.UTC).toEpochDay();
    return byMoment.computeIfAbsent(
        new Moment(hit.projectId(), rules.version(), time.getEpochSecond(), arrivalDay),
        moment ->
            spansAt(hit, rules, time).stream()
                .map(span -> bySpan.computeIfAbsent(span, this::newSums))
                .toList());
  }

  private List<Span> spansAt(SessionizedHit hit, AnalyticsRules rules, Instant time) {
    List<Span> spans = new ArrayList<>(2);
    for (RollupDefinition definition : rules.definitions()) {
      boolean automatic = definition.automatic();
      if (wanted.test(definition) && !Iterables.any(spans, span -> span.automatic() == automatic)) {
        Retention kept = definition.rowRetention(rules.retention());
        spans.add(
            new Span(hit.projectId(), automatic, buckets(time, hit.arrival(), kept, rules.zone())));
      }
    }
    return spans;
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
