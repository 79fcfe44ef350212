package dev.stackroll.analytics.query;

import com.google.common.collect.Comparators;
import dev.stackroll.model.Problem;
import dev.stackroll.model.Text;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.Definition;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.Rules;
import dev.stackroll.model.analytics.Tier;
import dev.stackroll.model.bus.AnalyticsQuery;
import dev.stackroll.model.bus.QueryPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the sources of one sub-query, and says what is amiss with them. */
final class Planner {
  private final Rules rules;
  private final Instant now;
  private final AnalyticsQuery.Source source;
  private final SubQuery query;
  private final List<String> dimensions;
  private final List<String> suggestions = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  Planner(Rules rules, Instant now, AnalyticsQuery.Source source, SubQuery query) {
    this.rules = rules;
    this.now = now;
    this.source = source;
    this.query = query;
    dimensions = query.storedDimensions();
  }

  /**
   * A definition that also has the spare dimensions serves too: totals can use that of their rows.
   */
  Cover plan(List<String> spare) {
    Definition definition = source == AnalyticsQuery.Source.RAW ? null : definition(spare);
    Retention retention = rules.retention();
    List<String> events =
        Stream.concat(Stream.of(query.event()), query.companions().stream()).toList();
    boolean readsRaw = source != AnalyticsQuery.Source.ROLLUPS;
    Instant rawFrom = readsRaw ? retention.rawCutoff(events.stream(), now) : TimeRange.LATEST;
    Instant rawWholeFrom = Comparators.max(rawFrom, retention.rawWholeFrom(events.stream(), now));
    if (definition == null && rawFrom.equals(TimeRange.LATEST)) {
      throw noSource();
    }
    Instant floor = retention.rawWholeFrom(query.companions().stream(), now);
    var tiling =
        new Tiling(
            rules,
            now,
            query.timeline(),
            definition == null
                ? TimeRange.LATEST
                : Comparators.max(floor, coveredFrom(definition)));
    List<Cover.Piece> pieces = new ArrayList<>();
    List<TimeRange> gaps = tiling.lay();
    List<TimeRange> notWhole = new ArrayList<>();
    for (TimeRange left : readRaw(gaps, rawWholeFrom, pieces)) {
      notWhole.addAll(tiling.widen(left, this::warnOfWidening));
    }
    // Where no source is whole, there may still be what was posted under a longer retention.
    List<TimeRange> unanswered = new ArrayList<>();
    for (TimeRange left : readRaw(notWhole, rawFrom, pieces)) {
      unanswered.addAll(tiling.layIncomplete(left));
    }
    pieces.addAll(tiling.pieces());
    pieces.sort(Comparator.comparing(piece -> piece.range().start()));
    warnOf(unanswered);
    if (!notWhole.equals(unanswered)) {
      warnings.add(incompleteBefore(notWhole.get(notWhole.size() - 1).end()));
    }
    advise(definition, gaps);
    String index = definition == null ? null : index(definition);
    List<QueryPlan.Step> steps = pieces.stream().map(piece -> step(piece, index)).toList();
    return new Cover(
        definition, index, pieces, new QueryPlan(steps, suggestions, warnings, notices));
  }

  /** Adds a piece for each gap's part from that time on, and gives the parts before it. */
  private static List<TimeRange> readRaw(
      List<TimeRange> gaps, Instant from, List<Cover.Piece> pieces) {
    List<TimeRange> left = new ArrayList<>();
    for (TimeRange gap : gaps) {
      Instant kept = Comparators.min(Comparators.max(gap.start(), from), gap.end());
      if (kept.isBefore(gap.end())) {
        pieces.add(new Cover.Piece(null, new TimeRange(kept, gap.end())));
      }
      Tiling.addUnlessEmpty(left, gap.start(), kept);
    }
    return left;
  }

  static String incompleteBefore(Instant wholeFrom) {
    return "The time before %s was once past retention, so only the events that were posted after the retention was lengthened are counted there."
        .formatted(wholeFrom);
  }

  private @Nullable Definition definition(List<String> spare) {
    List<String> wider = DimensionNames.stored(Stream.concat(dimensions.stream(), spare.stream()));
    Instant start = query.timeline().range().start();
    return rules.definitions().stream()
        .filter(each -> each.admits(query.event()))
        .filter(each -> each.dimensions().equals(dimensions) || each.dimensions().equals(wider))
        .min(
            Comparator.comparing((Definition each) -> Comparators.max(coveredFrom(each), start))
                .thenComparingInt(each -> each.dimensions().size())
                .thenComparing(each -> index(each) == null))
        .orElse(null);
  }

  private Instant coveredFrom(Definition definition) {
    return definition.coverage().of(query.event());
  }

  private @Nullable String index(Definition definition) {
    return definition.dimensions().size() < 2
        ? null
        : pinned().filter(definition.indexedBy()::contains).findFirst().orElse(null);
  }

  /** The dimensions whose values the filter lists. */
  private Stream<String> pinned() {
    return dimensions.stream()
        .filter(
            name ->
                query.filter().choicesOf(name).filter(choices -> !choices.orMissing()).isPresent());
  }

  private QueryPlan.Step step(Cover.Piece piece, @Nullable String index) {
    Tier tier = piece.tier();
    return new QueryPlan.Step(
        query.event(),
        dimensions,
        tier == null ? QueryPlan.RAW : tier.key(),
        piece.range(),
        tier == null ? null : index);
  }

  private void advise(@Nullable Definition definition, List<TimeRange> gaps) {
    if (definition == null) {
      if (source == AnalyticsQuery.Source.AUTO && dimensions.size() <= Definition.MAX_DIMENSIONS) {
        suggestions.add(
            "Add a rollup definition of %s, so that raw events need not be read."
                .formatted(subject()));
      }
      return;
    }
    if (coveredFrom(definition).isAfter(now) && !gaps.isEmpty()) {
      notices.add(
          "The rollup definition of %s is still being built, and raw events stand in where they may."
              .formatted(subject()));
    }
    if (index(definition) == null
        && dimensions.size() > 1
        && pinned().count() < dimensions.size()) {
      pinned()
          .findFirst()
          .ifPresent(
              name ->
                  suggestions.add(
                      "Add a rollup index on %s to the definition of %s, so that only matching rows are read."
                          .formatted(name, subject())));
    }
  }

  private void warnOfWidening(TimeRange row) {
    warnings.add(
        "The range was widened to a whole rollup row, from %s to %s, since nothing finer can answer there."
            .formatted(row.start(), row.end()));
  }

  private void warnOf(List<TimeRange> unanswered) {
    if (unanswered.isEmpty()) {
      return;
    }
    String span =
        "%s and %s"
            .formatted(unanswered.get(0).start(), unanswered.get(unanswered.size() - 1).end());
    String why =
        switch (source) {
          case AUTO -> "raw events are past retention there, and no rollup rows fit";
          case ROLLUPS ->
              "no rollup rows fit there, or they are past retention, and the query excludes raw"
                  + " events";
          case RAW -> "raw events are past retention there";
        };
    warnings.add(
        "%s between %s is not counted for %s: %s."
            .formatted(
                unanswered.size() == 1 ? "The time" : "Some of the time",
                span,
                Text.quoted(query.event()),
                why));
  }

  private Problem noSource() {
    String message =
        switch (source) {
          case AUTO ->
              "The project keeps no raw events, and has no rollup definition of %s. Add one, or lengthen the retention of raw events."
                  .formatted(subject());
          case ROLLUPS ->
              "There is no rollup definition of %s. Add one, or set source to auto."
                  .formatted(subject());
          case RAW ->
              "The project keeps no raw events for %s, and this query needs them. Lengthen their retention."
                  .formatted(Text.quoted(query.event()));
        };
    return new Problem(Problem.Code.INVALID_REQUEST, message);
  }

  private String subject() {
    return "%s for %s".formatted(dimensions, Text.quoted(query.event()));
  }
}
