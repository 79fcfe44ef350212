package dev.stackroll.analytics.query.plan;

import static dev.stackroll.analytics.query.InvalidQuery.invalid;

import com.google.common.collect.Comparators;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the sources of one sub-query: rollup rows where they fit, and raw events for the rest. It
 * reads no store, and warns of any time that neither source can answer, if it may have had events.
 */
public final class SourcePlanner {
  private final AnalyticsRules rules;
  private final Instant now;
  private final AnalyticsQuery.Source source;
  private final SubQuery query;
  private final EventHistory history;
  private final MetricSubject subject;
  private final List<String> dimensions;
  private final List<String> suggestions = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  public SourcePlanner(
      AnalyticsRules rules,
      Instant now,
      AnalyticsQuery.Source source,
      SubQuery query,
      EventHistory history) {
    this.rules = rules;
    this.now = now;
    this.source = source;
    this.query = query;
    this.history = history;
    subject = subjectOf(query);
    dimensions = query.storedDimensions();
  }

  /** Lists the events whose history bears on the plan of a sub-query. */
  public static List<MetricSubject> subjectsOf(SubQuery query) {
    return Stream.concat(Stream.of(subjectOf(query)), companionsOf(query)).toList();
  }

  private static MetricSubject subjectOf(SubQuery query) {
    var all = new MetricSubject(query.event(), query.filter());
    return query.sampleSource() == null ? all : all.sampling(query.sampleSource());
  }

  private static Stream<MetricSubject> companionsOf(SubQuery query) {
    return query.companions().stream()
        .map(event -> new MetricSubject(event, DimensionFilter.always()));
  }

  /**
   * A definition may also have the spare dimensions, so that totals can use that of their rows.
   *
   * @param preferRawDuring a time in which raw events stand in for rollup rows
   */
  public SourcePlan plan(List<String> spareDimensions, TimeRange preferRawDuring) {
    List<String> wider =
        DimensionNames.stored(Stream.concat(dimensions.stream(), spareDimensions.stream()));
    RollupDefinition definition =
        source == AnalyticsQuery.Source.RAW ? null : chooseDefinition(wider);
    Retention retention = rules.retention();
    List<String> events = Stream.concat(Stream.of(query.event()), expiredCompanions()).toList();
    boolean readsRaw = source != AnalyticsQuery.Source.ROLLUPS;
    Instant rawKeptFrom = readsRaw ? retention.rawCutoff(events.stream(), now) : TimeRange.LATEST;
    Instant rawCompleteFrom =
        Comparators.max(rawKeptFrom, retention.rawCompleteFrom(events.stream(), now));
    if (definition == null && rawKeptFrom.equals(TimeRange.LATEST)) {
      throw noSource();
    }
    List<QueryPlan.DrillDown> drillDowns = List.of();
    if (definition == null && source == AnalyticsQuery.Source.AUTO) {
      var automatic = new AutomaticRollupChoice(rules, now, query, rawCompleteFrom);
      definition = automatic.choose();
      drillDowns = automatic.drillDown(wider, definition).stream().toList();
    }
    Retention ofRows = definition == null ? retention : definition.rowRetention(retention);
    var tiling =
        new RollupTiling(ofRows, rules.zone(), now, query.timeline(), rowsUsableFrom(definition));

    // Each step covers what it can, and leaves its gaps to the next, less exact one.
    List<TimeRange> withoutRows = tiling.coverWithCompleteRows(preferRawDuring);
    List<TimeRange> withoutRaw = tiling.coverWithRawEvents(withoutRows, rawCompleteFrom);
    List<TimeRange> incomplete = tiling.coverEndsWithWiderRows(withoutRaw, this::warnOfWidening);
    // Where no source is complete, there may still be what was posted under a longer retention.
    List<TimeRange> unanswered =
        tiling.coverWithIncompleteRows(tiling.coverWithRawEvents(incomplete, rawKeptFrom));

    warnOfUnanswered(unanswered.stream().filter(this::mayHaveEvents).toList());
    if (!incomplete.equals(unanswered)) {
      TimeRange latest = incomplete.get(incomplete.size() - 1);
      if (mayHaveEvents(latest)) {
        warnings.add(warningOfIncompleteTime(latest.end()));
      }
    }
    advise(definition, withoutRows);
    String index = definition == null ? null : usableIndex(definition);
    List<SourcePlan.Tile> tiles = tiling.tiles();
    List<QueryPlan.Step> steps = tiles.stream().map(tile -> step(tile, index)).toList();
    return new SourcePlan(
        definition, index, tiles, new QueryPlan(steps, suggestions, warnings, notices, drillDowns));
  }

  private boolean mayHaveEvents(TimeRange time) {
    return history.mayHaveEventsBefore(subject, time.end());
  }

  /** A companion of which nothing has expired takes no time away from the sub-query. */
  private Stream<String> expiredCompanions() {
    TimeRange range = query.timeline().range();
    return companionsOf(query)
        .filter(each -> history.mayLackRawEvents(each, range, rules.retention(), now))
        .map(MetricSubject::event);
  }

  private Instant rowsUsableFrom(@Nullable RollupDefinition definition) {
    Instant ofCompanions = rules.retention().rawCompleteFrom(expiredCompanions(), now);
    return definition == null
        ? TimeRange.LATEST
        : Comparators.max(ofCompanions, coveredFrom(definition));
  }

  public static String warningOfIncompleteTime(Instant completeFrom) {
    return "The time before %s was once past retention, so only the events that were posted after the retention was lengthened are counted there."
        .formatted(completeFrom);
  }

  /** Prefers the longest history, then the fewest dimensions, and then a usable index. */
  private @Nullable RollupDefinition chooseDefinition(List<String> wider) {
    Instant start = query.timeline().range().start();
    return rules.definitions().stream()
        .filter(each -> !each.automatic() && each.countsEvent(query.event()))
        .filter(each -> each.dimensions().equals(dimensions) || each.dimensions().equals(wider))
        .min(
            Comparator.comparing(
                    (RollupDefinition each) -> Comparators.max(coveredFrom(each), start))
                .thenComparingInt(each -> each.dimensions().size())
                .thenComparing(each -> usableIndex(each) == null))
        .orElse(null);
  }

  private Instant coveredFrom(RollupDefinition definition) {
    return definition.coverage().of(query.event());
  }

  private @Nullable String usableIndex(RollupDefinition definition) {
    return definition.dimensions().size() < 2
        ? null
        : enumeratedDimensions().filter(definition.indexedBy()::contains).findFirst().orElse(null);
  }

  /** Lists the dimensions whose values the filter enumerates, so that an index can look them up. */
  private Stream<String> enumeratedDimensions() {
    return dimensions.stream()
        .filter(
            name ->
                query.filter().choicesOf(name).filter(choices -> !choices.orMissing()).isPresent());
  }

  private QueryPlan.Step step(SourcePlan.Tile tile, @Nullable String index) {
    RollupTier tier = tile.tier();
    return tier == null
        ? new QueryPlan.Step(query.event(), dimensions, QueryPlan.RAW, tile.range(), null)
        : new QueryPlan.Step(query.event(), dimensions, tier.key(), tile.range(), index);
  }

  private void advise(@Nullable RollupDefinition definition, List<TimeRange> gaps) {
    if (definition == null) {
      if (source == AnalyticsQuery.Source.AUTO
          && dimensions.size() <= RollupDefinition.MAX_DIMENSIONS) {
        suggestions.add(
            "Add a rollup definition of %s, so that raw events need not be read."
                .formatted(describeDefinition()));
      }
      return;
    }
    if (coveredFrom(definition).isAfter(now) && !gaps.isEmpty()) {
      notices.add(
          "The rollup definition of %s is still being built, and raw events stand in where they may."
              .formatted(describeDefinition()));
    }
  }

  private void warnOfWidening(TimeRange row) {
    if (!mayHaveEvents(row)) {
      return;
    }
    warnings.add(
        "The range was widened to a whole rollup row, from %s to %s, since nothing finer can answer there."
            .formatted(row.start(), row.end()));
  }

  private void warnOfUnanswered(List<TimeRange> unanswered) {
    if (unanswered.isEmpty()) {
      return;
    }
    String span =
        "%s and %s"
            .formatted(unanswered.get(0).start(), unanswered.get(unanswered.size() - 1).end());
    String why =
        expiredCompanions()
            .findFirst()
            .map(Text::quoted)
            .map("it is measured against %s, whose raw events are past retention there"::formatted)
            .orElseGet(this::whyNoSourceAnswers);
    String part = unanswered.size() == 1 ? "The time" : "Some of the time";
    String event = Text.quoted(query.event());
    warnings.add("%s between %s is not counted for %s: %s.".formatted(part, span, event, why));
  }

  private String whyNoSourceAnswers() {
    return switch (source) {
      case AUTO -> "raw events are past retention there, and no rollup rows fit";
      case ROLLUPS ->
          "no rollup rows fit there, or they are past retention, and the query excludes raw events";
      case RAW -> "raw events are past retention there";
    };
  }

  private Problem noSource() {
    return switch (source) {
      case AUTO ->
          invalid(
              "The project keeps no raw events, and has no rollup definition of %s. Add one, or lengthen the retention of raw events.",
              describeDefinition());
      case ROLLUPS ->
          invalid(
              "There is no rollup definition of %s. Add one, or set source to auto.",
              describeDefinition());
      case RAW ->
          invalid(
              "The project keeps no raw events for %s, and this query needs them. Lengthen their retention.",
              Text.quoted(query.event()));
    };
  }

  private String describeDefinition() {
    return "%s for %s".formatted(dimensions, Text.quoted(query.event()));
  }
}
