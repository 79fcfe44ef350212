package dev.stackroll.analytics.journeys;

import com.google.common.collect.Maps;
import dev.stackroll.analytics.query.DimensionNames;
import dev.stackroll.analytics.query.QueryBudget;
import dev.stackroll.analytics.query.QueryCostLimit;
import dev.stackroll.analytics.query.raw.PackedLine;
import dev.stackroll.analytics.query.raw.RawScan;
import dev.stackroll.search.condition.EsqlStatement;
import dev.stackroll.search.hits.HitColumns;
import dev.stackroll.search.query.EsqlRow;
import dev.stackroll.search.schema.EventColumns;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts the visitors who took a funnel's first step, and whose events were not read. Elasticsearch
 * counts all who took it, and those whose events are heard here are taken away. Under a breakdown,
 * a visitor has the value of their latest start.
 */
final class UnreadStarters implements JourneyReader.Listener {
  static final int FIRST_STEP = 0;

  /** Elasticsearch holds about 40 bytes for each visitor that it counts. */
  private static final int EVENTS_PER_PORTION = 2_000_000;

  /** Under a breakdown it holds a text for each visitor too. */
  private static final int DIVIDED_EVENTS_PER_PORTION = 400_000;

  private static final int VALUE_BYTES = 160;

  /** Added to a time or a position, this gives all of them as many digits, so they sort as text. */
  private static final long PADDING = 200_000_000_000_000_000L;

  private static final int PADDED_DIGITS = Long.toString(PADDING).length();

  private final JourneyEvents events;
  private final QueryBudget budget;
  private final FunnelSteps steps;
  private final boolean areDivided;
  private final Map<Optional<String>, Long> visitorsByValue = new HashMap<>();
  private @Nullable JourneyEvent latestStart;

  UnreadStarters(JourneyEvents events, FunnelSteps steps) {
    this.events = events;
    budget = events.context().budget();
    this.steps = steps;
    areDivided = !steps.breakdown().isEmpty() && steps.dividingStep() == FIRST_STEP;
  }

  boolean canBeCounted() {
    return events.areFoundExactly(FIRST_STEP)
        && (!areDivided || DimensionNames.isStored(steps.breakdown().get(0)));
  }

  Future<Void> countAll() {
    return events
        .inPortionsOf(areDivided ? DIVIDED_EVENTS_PER_PORTION : EVENTS_PER_PORTION)
        .forEachPortion(
            events.matching(FIRST_STEP),
            List.of(HitColumns.VISITOR),
            (portion, bounds, earlier) ->
                events
                    .run(portion, this::writeCount)
                    .compose(earlier::map)
                    .compose(rows -> budget.consume(rows, this::addCounts)));
  }

  /** A count is below zero only if events arrived or were erased between the two reads. */
  Map<Optional<String>, Long> byValue() {
    return Maps.filterValues(visitorsByValue, visitors -> visitors > 0);
  }

  private EsqlStatement writeCount(EsqlStatement statement) {
    if (areDivided) {
      writeValueOfLatestStart(statement);
      statement.pipe("STATS visitors = COUNT(*) BY value");
    } else {
      statement.pipe("STATS BY %s", HitColumns.VISITOR.name()).pipe("STATS visitors = COUNT(*)");
    }
    PackedLine.write(
        statement, areDivided ? List.of("visitors", "value") : List.of("visitors"), List.of());
    return statement.pipe("LIMIT 1");
  }

  /**
   * ES|QL cannot pick a group's latest row, so the greatest text that starts with its time does.
   */
  private void writeValueOfLatestStart(EsqlStatement statement) {
    RawScan.EVERY_EVENT.extract(statement, steps.breakdown().get(0), "value");
    statement
        .pipe("EVAL time = TO_STRING(TO_LONG(%s) + %d)", EventColumns.DATE.name(), PADDING)
        .pipe("EVAL arrival = TO_STRING(%s + %d)", HitColumns.POSITION.name(), PADDING)
        .pipe(
            "EVAL start = CONCAT(time, arrival, COALESCE(value, %s))",
            statement.bind(PackedLine.NULL))
        .pipe("STATS latest = MAX(start) BY %s", HitColumns.VISITOR.name())
        .pipe("EVAL value = SUBSTRING(latest, %d)", 2 * PADDED_DIGITS + 1);
  }

  private void addCounts(EsqlRow row) {
    PackedLine.allIn(row)
        .forEach(
            line -> {
              long visitors = line.nextNumber();
              add(Optional.ofNullable(areDivided ? line.nextText() : null), visitors);
            });
  }

  @Override
  public void onEvent(JourneyEvent event) {
    latestStart = event.matches(FIRST_STEP) ? event : latestStart;
  }

  @Override
  public void onEndOfVisitor() {
    if (latestStart != null) {
      add(areDivided ? steps.valueOf(latestStart) : Optional.empty(), -1);
    }
    latestStart = null;
  }

  private synchronized void add(Optional<String> value, long visitors) {
    if (!visitorsByValue.containsKey(value)) {
      QueryCostLimit.GROUPS.check(visitorsByValue.size() + 1L);
      budget.holdBytes(VALUE_BYTES + (long) value.map(String::length).orElse(0));
    }
    visitorsByValue.merge(value, visitors, Long::sum);
  }
}
