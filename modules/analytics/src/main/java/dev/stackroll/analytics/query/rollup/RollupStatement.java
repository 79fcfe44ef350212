package dev.stackroll.analytics.query.rollup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.plan.SourcePlan;
import dev.stackroll.analytics.query.plan.SubQuery;
import dev.stackroll.analytics.query.plan.SubQuery.VisitorAccuracy;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.postgres.ColumnArrays;
import dev.stackroll.rollup.blocks.BlockKey;
import dev.stackroll.rollup.blocks.TextBits;
import dev.stackroll.rollup.rows.Series;
import dev.stackroll.rollup.rows.WriteRouting;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the blocks that may hold a sub-query's rows. One statement reads all tiers of a
 * partition, so that they are of one moment. {@link RowAdder} picks the rows out of the blocks.
 */
final class RollupStatement {
  /**
   * The block that holds a span's first row may start before it. {@code OFFSET 0} keeps
   * PostgreSQL's planner to one index scan for each span and sequence of blocks.
   *
   * <p>Parameters 1 to 6 describe the spans, and 7 to 10 the sequences. Parameter 11, if any, holds
   * the hashes of the values that the filter names.
   */
  private static final String BLOCKS =
      """
      SELECT span::integer - 1 AS span, found.*
      FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::integer[])
          WITH ORDINALITY AS spans (t, first, past, first_place, past_place, detailed, span),
        unnest($7::text[]) AS e, unnest($8::integer[]) AS p,
        LATERAL (
          SELECT sums, CASE WHEN detailed = 1 THEN details END AS details FROM hit_blocks
          WHERE %1$s AND start < past_place AND first_minute < past AND last_minute >= first %2$s
            AND start >= coalesce(
              (SELECT start FROM hit_blocks WHERE %1$s AND start <= first_place ORDER BY start DESC LIMIT 1),
              first_place)
          OFFSET 0) AS found
      """;

  private static final String IN_SEQUENCE =
      "(project_id, definition, tier, event, partition) = ($9, $10, t, e, p)";

  /** A tier with more stretches than this is read from the first to the last in one go. */
  private static final int MAX_SPANS_OF_TIER = 8;

  /** More values than this leave hardly a block or a partition out. */
  private static final int MAX_NAMED_VALUES = 128;

  /**
   * A stretch of one tier whose blocks are read.
   *
   * @param minutes the buckets in it that are wanted
   */
  record Span(RollupTier tier, RangeSet<Long> minutes, boolean needsSketches) {
    long first() {
      return minutes.span().lowerEndpoint();
    }

    long past() {
      return minutes.span().upperEndpoint();
    }
  }

  private final long projectId;
  private final SourcePlan sources;
  private final List<Integer> hashes = new ArrayList<>();

  final ZoneId zone;
  final SubQuery query;
  final RollupDefinition definition;
  final QueriedEvent event;
  final List<Span> spans = new ArrayList<>();
  final String sql;

  RollupStatement(long projectId, ZoneId zone, SubQuery query, SourcePlan sources) {
    this.projectId = projectId;
    this.zone = zone;
    this.query = query;
    this.sources = sources;
    definition = requireNonNull(sources.definition());
    event = new QueriedEvent(query.event());
    Stream.of(RollupTier.values()).forEach(this::addSpans);
    String mayHoldValues =
        definition.dimensions().stream()
            .flatMap(name -> namedValuesOf(name).filter(named -> !named.orMissing()).stream())
            .map(named -> " AND " + mayHoldAny(named))
            .collect(Collectors.joining());
    sql = BLOCKS.formatted(IN_SEQUENCE, mayHoldValues);
  }

  Tuple arguments(List<Integer> partitions) {
    Tuple arguments =
        ColumnArrays.of(spans)
            .text(span -> span.tier().key())
            .bigint(Span::first)
            .bigint(Span::past)
            .bigint(span -> BlockKey.firstPlaceOf(span.first()))
            .bigint(span -> BlockKey.firstPlaceOf(span.past()))
            .integer(span -> span.needsSketches() || !query.valueNames().isEmpty() ? 1 : 0)
            .tuple()
            .addArrayOfString(event.inBlockKeys())
            .addArrayOfInteger(partitions.toArray(Integer[]::new))
            .addLong(projectId)
            .addInteger(definition.id());
    return hashes.isEmpty() ? arguments : arguments.addValue(hashes.toArray(Integer[]::new));
  }

  /** Lists the partitions of the series that can pass, which are all if a dimension is open. */
  List<Integer> partitions() {
    List<List<Optional<String>>> choices = new ArrayList<>();
    long combinations = 1;
    for (String dimension : definition.dimensions()) {
      DimensionFilter.OneOf named = namedValuesOf(dimension).orElse(null);
      if (named == null || combinations * named.size() > MAX_NAMED_VALUES) {
        return WriteRouting.ALL_PARTITIONS;
      }
      combinations *= named.size();
      choices.add(
          Stream.concat(
                  named.values().stream().map(Optional::of),
                  named.orMissing() ? Stream.of(Optional.<String>empty()) : Stream.empty())
              .toList());
    }
    return Lists.cartesianProduct(choices).stream().map(this::partitionOf).distinct().toList();
  }

  private int partitionOf(List<Optional<String>> choice) {
    List<@Nullable String> values = new ArrayList<>();
    choice.forEach(value -> values.add(value.orElse(null)));
    return new Series(projectId, definition.id(), query.event(), values).partition();
  }

  private Optional<DimensionFilter.OneOf> namedValuesOf(String dimension) {
    return query.filter().choicesOf(dimension).filter(named -> named.size() <= MAX_NAMED_VALUES);
  }

  private String mayHoldAny(DimensionFilter.OneOf named) {
    return Stream.concat(named.values().stream().map(this::mayHold), Stream.of("false"))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private String mayHold(String value) {
    List<String> tests = new ArrayList<>();
    for (int hash : TextBits.hashesOf(value)) {
      hashes.add(hash);
      tests.add(TextBits.test("($11::integer[])[%d]".formatted(hashes.size())));
    }
    return String.join(" AND ", tests);
  }

  private void addSpans(RollupTier tier) {
    RangeSet<Long> minutes = TreeRangeSet.create();
    for (TimeRange range : sources.rangesOf(tier)) {
      minutes.add(
          Range.closedOpen(
              BlockKey.minuteOf(tier.bucketOf(range.start(), zone)),
              BlockKey.minuteOf(tier.bucketFrom(range.end(), zone))));
    }
    List<RangeSet<Long>> parts =
        minutes.asRanges().size() > MAX_SPANS_OF_TIER
            ? List.of(minutes)
            : minutes.asRanges().stream().map(minutes::subRangeSet).toList();
    parts.forEach(part -> spans.add(new Span(tier, part, needsSketches(tier))));
  }

  /** A row that has a cell to itself needs no merging, and knows the count of its sketch. */
  private boolean needsSketches(RollupTier tier) {
    if (query.visitors() != VisitorAccuracy.MERGED) {
      return false;
    }
    boolean oneSeries =
        event.hasOneName() && definition.dimensions().stream().allMatch(this::hasOneValuePerGroup);
    return !(oneSeries && (query.timeline().hasBucketsOf(tier) || isOneBucketOf(tier)));
  }

  private boolean isOneBucketOf(RollupTier tier) {
    TimeRange range = sources.tiles().get(0).range();
    Instant second = tier.next(tier.bucketOf(range.start(), zone));
    return sources.tiles().size() == 1 && !second.isBefore(tier.bucketFrom(range.end(), zone));
  }

  private boolean hasOneValuePerGroup(String dimension) {
    return query.groupBy().contains(dimension)
        || query.filter().choicesOf(dimension).filter(each -> each.size() == 1).isPresent();
  }
}
