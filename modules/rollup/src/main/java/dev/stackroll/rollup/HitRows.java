package dev.stackroll.rollup;

import dev.stackroll.model.analytics.CountedHit;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.rollup.analytics.Contribution;
import dev.stackroll.rollup.analytics.Measures;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sums hits into deltas for every definition and tier that takes them. Hits that share a bucket in
 * each tier are summed once, and only the sums are spread over the tiers.
 */
public final class HitRows {
  private record Bucket(Tier tier, Instant start) {}

  /** Decides the buckets, since every zone's offset has been whole minutes for decades. */
  private record Moment(long projectId, int rulesVersion, long epochSecond, long arrivalDay) {}

  private record Reach(long projectId, int rulesVersion, Contribution.Kind kind, String event) {}

  private final Predicate<Definition> wanted;
  private final Map<List<Bucket>, Map<Series, Measures>> cells = new HashMap<>();
  private final Map<Moment, Map<Series, Measures>> cellsByMoment = new HashMap<>();
  private final Map<Reach, List<Definition>> reached = new HashMap<>();
  private int size;

  public HitRows() {
    this(definition -> true);
  }

  /** Leaves out the other definitions. */
  public HitRows(Predicate<Definition> wanted) {
    this.wanted = wanted;
  }

  /** The hit's arrival decides which tiers still keep its time, so this never reads the clock. */
  public void add(CountedHit hit, Rules rules) {
    for (Contribution contribution : Contribution.of(hit)) {
      Map<Series, Measures> cell = cellOf(hit, rules, contribution.time());
      for (Definition definition : definitionsOf(hit, rules, contribution)) {
        @Nullable String[] values = new String[definition.dimensions().size()];
        Arrays.setAll(values, i -> contribution.dimensions().get(definition.dimensions().get(i)));
        var series =
            new Series(
                hit.projectId(), definition.id(), contribution.event(), Arrays.asList(values));
        cell.computeIfAbsent(series, fresh -> newMeasures()).add(contribution.measures());
      }
    }
  }

  /** The sums held. Each becomes a row in up to four tiers. */
  public int size() {
    return size;
  }

  /** Rows share their measures, and one key may come several times. */
  void forEach(Consumer<HitRow> action) {
    Map<Series, Series> hashedOnce = new HashMap<>();
    cells.forEach(
        (buckets, cell) ->
            cell.forEach(
                (series, measures) -> {
                  Series shared = hashedOnce.computeIfAbsent(series, first -> first);
                  for (Bucket bucket : buckets) {
                    action.accept(
                        new HitRow(
                            new HitRow.HitKey(shared, bucket.tier(), bucket.start()), measures));
                  }
                }));
  }

  private Measures newMeasures() {
    size++;
    return new Measures();
  }

  private Map<Series, Measures> cellOf(CountedHit hit, Rules rules, Instant time) {
    long arrivalDay = LocalDate.ofInstant(hit.arrival(), ZoneOffset.UTC).toEpochDay();
    return cellsByMoment.computeIfAbsent(
        new Moment(hit.projectId(), rules.version(), time.getEpochSecond(), arrivalDay),
        moment ->
            cells.computeIfAbsent(buckets(time, hit.arrival(), rules), fresh -> new HashMap<>()));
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

  private List<Definition> definitionsOf(CountedHit hit, Rules rules, Contribution contribution) {
    return reached.computeIfAbsent(
        new Reach(hit.projectId(), rules.version(), contribution.kind(), contribution.event()),
        reach ->
            rules.definitions().stream()
                .filter(wanted)
                .filter(definition -> definition.admits(reach.event()))
                .filter(
                    definition -> definition.dimensions().stream().allMatch(reach.kind()::knows))
                .toList());
  }
}
