package dev.stackroll.rollup;

import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.rollup.analytics.Contribution;
import java.time.Instant;
import java.time.LocalDate;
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
public final class HitRows {

  /** A second decides the buckets, because every zone's offset is a whole number of minutes. */
  private record Moment(long projectId, int rulesVersion, long epochSecond, long arrivalDay) {}

  private record Span(long projectId, List<Bucket> buckets) {}

  private final Predicate<Definition> wanted;
  private final Map<Span, SeriesSums> bySpan = new HashMap<>();
  private final Map<Moment, SeriesSums> byMoment = new HashMap<>();
  private int size;

  public HitRows() {
    this(definition -> true);
  }

  /** Sums only the wanted definitions. */
  public HitRows(Predicate<Definition> wanted) {
    this.wanted = wanted;
  }

  /** The hit's arrival decides which tiers still keep its time, so this never reads the clock. */
  public void add(CountedHit hit, Rules rules) {
    for (Contribution contribution : Contribution.of(hit)) {
      size += sumsAt(hit, rules, contribution.time()).add(contribution, rules);
    }
  }

  /** Counts the sums held. Each becomes a row in up to four tiers. */
  public int size() {
    return size;
  }

  /** The rows share their measures, and one key may come several times. */
  void forEach(Consumer<HitRow> action) {
    Map<Series, Series> hashedOnce = new HashMap<>();
    bySpan.forEach(
        (span, sums) ->
            sums.forEach(
                (series, measures) -> {
                  Series shared = hashedOnce.computeIfAbsent(series, first -> first);
                  for (Bucket bucket : span.buckets()) {
                    var key = new HitRow.HitKey(shared, bucket.tier(), bucket.start());
                    action.accept(new HitRow(key, measures));
                  }
                }));
  }

  private SeriesSums sumsAt(CountedHit hit, Rules rules, Instant time) {
    long arrivalDay = LocalDate.ofInstant(hit.arrival(), ZoneOffset.UTC).toEpochDay();
    return byMoment.computeIfAbsent(
        new Moment(hit.projectId(), rules.version(), time.getEpochSecond(), arrivalDay),
        moment ->
            bySpan.computeIfAbsent(
                new Span(hit.projectId(), buckets(time, hit.arrival(), rules)),
                span -> new SeriesSums(span.projectId(), wanted)));
  }

  private static List<Bucket> buckets(Instant time, Instant arrival, Rules rules) {
    List<Bucket> kept = new ArrayList<>();
    for (Tier tier : Tier.values()) {
      Instant bucket = tier.bucketOf(time, rules.zone());
      if (!bucket.isBefore(rules.retention().firstBucket(tier, arrival, rules.zone()))) {
        kept.add(new Bucket(tier, bucket));
      }
    }
    return kept;
  }
}
