package dev.stackroll.analytics.query.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.analytics.query.model.DimensionFilter;
import dev.stackroll.analytics.query.model.Metric;
import dev.stackroll.analytics.query.model.MetricSubject;
import dev.stackroll.analytics.query.model.RollupFigure;
import dev.stackroll.analytics.query.model.Timeline;
import dev.stackroll.analytics.query.parse.DimensionFilterParser;
import dev.stackroll.model.Problem;
import dev.stackroll.model.TimeRange;
import dev.stackroll.model.analytics.AnalyticsRules;
import dev.stackroll.model.analytics.Hit;
import dev.stackroll.model.analytics.Retention;
import dev.stackroll.model.analytics.RollupDefinition;
import dev.stackroll.model.analytics.RollupTier;
import dev.stackroll.model.query.AnalyticsQuery;
import dev.stackroll.model.query.QueryPlan.DrillDown;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourcePlannerTest {
  private static final Instant NOW = Instant.parse("2026-06-15T12:00:00Z");
  private static final Retention.KeepRule NOTHING = Retention.KeepRule.days(0);
  private static final Retention.KeepRule FOR_EVER = Retention.KeepRule.FOR_EVER;

  private final List<RollupDefinition> definitions = new ArrayList<>();
  private Retention.KeepRule rawEvents = FOR_EVER;
  private Retention.KeepRule hourRows = FOR_EVER;
  private Retention.KeepRule dayRows = FOR_EVER;
  private AnalyticsQuery.Source source = AnalyticsQuery.Source.AUTO;
  private TimeRange range = range("2026-03-01T00:00:00Z", "2026-03-08T00:00:00Z");
  private List<String> spareDimensions = List.of();
  private String filter = "";

  @Test
  void aDefinitionServesIfItHasExactlyTheDimensionsOfTheGroupingAndTheFilter() {
    define("country");
    RollupDefinition both = define("country", "page");
    define("browser", "country", "page");
    filter = "country:DE";

    assertThat(plan("page").definition()).isEqualTo(both);
  }

  @Test
  void withNoDefinitionRawEventsAnswerAndOneIsSuggested() {
    define("country", "page");

    SourcePlan plan = plan("page");
    assertThat(plan.tiles()).containsExactly(new SourcePlan.Tile(null, range));
    assertThat(plan.plan().suggestions())
        .singleElement()
        .asString()
        .contains("definition of [page]");
    assertThat(plan.plan().warnings()).isEmpty();
  }

  @Test
  void totalsMayUseTheDefinitionOfTheirRowsButPreferANarrowerOne() {
    RollupDefinition ofRows = define("page");
    spareDimensions = List.of("page");
    assertThat(plan().definition()).isEqualTo(ofRows);

    RollupDefinition ofTotals = define();
    assertThat(plan().definition()).isEqualTo(ofTotals);
  }

  @Test
  void aDefinitionOfOtherEventsDoesNotServe() {
    definitions.add(
        new RollupDefinition(
            1,
            List.of(),
            List.of("signup"),
            List.of(),
            1,
            RollupDefinition.Coverage.ALL,
            true,
            false));

    assertThat(plan().definition()).isNull();
  }

  @Test
  void rawEventsStandInWhileADefinitionIsBeingBuilt() {
    defineFrom(NOW.plus(Duration.ofHours(1)));

    SourcePlan plan = plan();
    assertThat(plan.tiles()).containsExactly(new SourcePlan.Tile(null, range));
    assertThat(plan.plan().notices()).singleElement().asString().contains("still being built");
    assertThat(plan.plan().warnings()).isEmpty();
  }

  @Test
  void aPlanNamesTheIndexOfAFilteredDimension() {
    RollupDefinition both = define("country", "page");
    filter = "country:DE OR country:FR";
    assertThat(plan("page").index()).isNull();

    definitions.set(0, both.indexedBy(List.of("country")));
    assertThat(plan("page").index()).isEqualTo("country");
    assertThat(plan("page").plan().suggestions()).isEmpty();
  }

  @Test
  void theNarrowestAutomaticRollupThatHasTheDimensionsStandsInForRawEvents() {
    defineAutomatic("browser", "os");
    defineAutomatic("browser", "country", "os", "source");
    int narrowest = defineAutomatic("browser", "country", "os");
    filter = "-browser:Safari";
    range = range("2026-03-01T10:00:00Z", "2026-03-08T00:00:00Z");

    SourcePlan plan = plan("country");

    assertThat(plan.definition().id()).isEqualTo(narrowest);
    assertThat(plan.tiles())
        .extracting(SourcePlan.Tile::tier)
        .containsExactly(null, RollupTier.DAY);
    assertThat(plan.plan().suggestions()).isEmpty();
    assertThat(plan.plan().drillDowns()).extracting(DrillDown::rollup).containsExactly(narrowest);
    RollupDefinition own = define("browser", "country");
    assertThat(plan("country").definition()).isEqualTo(own);
  }

  @Test
  void anAutomaticRollupAnswersNothingThatRawEventsCannot() {
    defineAutomatic("country");
    rawEvents = Retention.KeepRule.days(10);
    range = range("2026-06-01T00:00:00Z", "2026-06-10T00:00:00Z");

    SourcePlan plan = plan("country");

    assertThat(plan.rangesOf(RollupTier.DAY))
        .containsExactly(range("2026-06-06T00:00:00Z", "2026-06-10T00:00:00Z"));
    assertThat(plan.plan().warnings()).singleElement().asString().contains("is not counted");
    source = AnalyticsQuery.Source.ROLLUPS;
    assertThatThrownBy(() -> plan("country")).hasMessageContaining("no rollup definition");
  }

  @Test
  void onlyWholeDaysOfStandardDimensionsWishForAnAutomaticRollup() {
    filter = "browser:Safari";
    spareDimensions = List.of("country");

    assertThat(plan().plan().drillDowns())
        .containsExactly(new DrillDown(Hit.PAGEVIEW, List.of("browser", "country"), range, null));
    assertThat(plan("dimensions.plan").plan().drillDowns()).isEmpty();
    range = range("2026-03-01T10:00:00Z", "2026-03-02T10:00:00Z");
    assertThat(plan().plan().drillDowns()).isEmpty();
  }

  @Test
  void aQueryForRawEventsReadsNoRows() {
    define();
    source = AnalyticsQuery.Source.RAW;

    assertThat(plan().tiles()).containsExactly(new SourcePlan.Tile(null, range));
  }

  @Test
  void aQueryWithNoSourceAtAllIsRefused() {
    source = AnalyticsQuery.Source.ROLLUPS;
    assertThatThrownBy(this::plan)
        .isInstanceOf(Problem.class)
        .hasMessageContaining("no rollup definition");

    source = AnalyticsQuery.Source.AUTO;
    rawEvents = NOTHING;
    assertThatThrownBy(this::plan)
        .isInstanceOf(Problem.class)
        .hasMessageContaining("keeps no raw events");
  }

  @Test
  void anEndThatNothingFinerCanAnswerIsWidenedToARowWithAWarning() {
    define();
    rawEvents = NOTHING;
    range = range("2026-03-01T10:30:00Z", "2026-03-01T12:00:00Z");

    SourcePlan plan = plan();
    assertThat(plan.tiles()).extracting(SourcePlan.Tile::tier).containsOnly(RollupTier.HOUR);
    assertThat(plan.plan().warnings())
        .singleElement()
        .asString()
        .contains("from 2026-03-01T10:00:00Z to 2026-03-01T11:00:00Z");
  }

  @Test
  void timePastRetentionIsLeftOutWithAWarning() {
    rawEvents = Retention.KeepRule.days(10);
    range = range("2026-06-01T00:00:00Z", "2026-06-10T00:00:00Z");

    SourcePlan plan = plan();
    assertThat(plan.rangesOf(null))
        .containsExactly(range("2026-06-05T00:00:00Z", "2026-06-10T00:00:00Z"));
    assertThat(plan.plan().warnings()).singleElement().asString().contains("is not counted");
  }

  @Test
  void timeThatWasOncePastRetentionIsReadWithAWarning() {
    rawEvents = new Retention.KeepRule(null, Instant.parse("2026-03-04T00:00:00Z"));

    SourcePlan plan = plan();
    assertThat(plan.tiles().get(0).range().start()).isEqualTo(range.start());
    assertThat(plan.plan().warnings())
        .singleElement()
        .asString()
        .contains("before 2026-03-04T00:00:00Z was once past retention");
  }

  /** The oracle knows only from when each source has every event. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aPlanWithNoWarningCoversTheRangeOnceFromSourcesThatLackNothing(int seed) {
    var random = new SplittableRandom(seed);
    int warned = 0;
    for (int round = 0; round < 1_000; round++) {
      rawEvents = new Retention.KeepRule(random.nextInt(1, 400), randomTime(random, 800));
      hourRows = new Retention.KeepRule(random.nextInt(400), randomTime(random, 800));
      dayRows = new Retention.KeepRule(random.nextInt(800), randomTime(random, 800));
      definitions.clear();
      Instant builtFrom = randomTime(random, 800);
      defineFrom(builtFrom);
      Instant end = randomTime(random, 200);
      range = new TimeRange(end.minus(Duration.ofMinutes(random.nextInt(1, 150_000))), end);
      String trial = "round %d of seed %d".formatted(round, seed);

      SourcePlan plan = plan();
      boolean exact = plan.plan().warnings().isEmpty();
      warned += exact ? 0 : 1;
      Instant covered = range.start();
      for (SourcePlan.Tile tile : plan.tiles()) {
        Instant start = tile.range().start();
        assertThat(start).as(trial).isAfterOrEqualTo(covered);
        if (exact) {
          assertThat(start)
              .as(trial)
              .isEqualTo(covered)
              .isAfterOrEqualTo(completeFrom(tile.tier(), builtFrom));
        }
        covered = tile.range().end();
      }
      assertThat(covered).as(trial).isBeforeOrEqualTo(range.end());
      assertThat(covered.equals(range.end()) || !exact).as(trial).isTrue();
      assertThat(exact || range.start().isBefore(completeFrom(null, builtFrom)))
          .as("%s warns although raw events could answer", trial)
          .isTrue();
    }
    assertThat(warned).isBetween(200, 800);
  }

  private Instant completeFrom(RollupTier tier, Instant builtFrom) {
    Retention.KeepRule keep =
        tier == null ? rawEvents : tier == RollupTier.HOUR ? hourRows : dayRows;
    Instant expiredBefore = NOW.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(keep.days()));
    return Collections.max(
        List.of(keep.since(), expiredBefore, tier == null ? TimeRange.EARLIEST : builtFrom));
  }

  private static Instant randomTime(SplittableRandom random, int maxDaysAgo) {
    return NOW.minus(Duration.ofMinutes(random.nextInt(maxDaysAgo * 24 * 60)));
  }

  private RollupDefinition define(String... dimensions) {
    return defineFrom(TimeRange.EARLIEST, dimensions);
  }

  private int defineAutomatic(String... dimensions) {
    int id = definitions.size() + 1;
    definitions.add(
        new RollupDefinition(
            id,
            List.of(dimensions),
            List.of(Hit.PAGEVIEW),
            List.of(),
            1,
            RollupDefinition.Coverage.ALL,
            true,
            true));
    return id;
  }

  private RollupDefinition defineFrom(Instant builtFrom, String... dimensions) {
    var coverage = new RollupDefinition.Coverage(builtFrom, builtFrom);
    definitions.add(
        new RollupDefinition(
            definitions.size() + 1,
            List.of(dimensions),
            List.of(),
            List.of(),
            1,
            coverage,
            true,
            false));
    return Iterables.getLast(definitions);
  }

  private SourcePlan plan(String... groupBy) {
    var retention = new Retention(rawEvents, rawEvents, NOTHING, hourRows, dayRows);
    var rules =
        new AnalyticsRules(
            1, ZoneOffset.UTC, Duration.ofMinutes(30), List.of(), retention, definitions, 100);
    var events =
        new Metric.Aggregate(
            new MetricSubject(Hit.PAGEVIEW, DimensionFilter.always()), RollupFigure.EVENTS, "");
    SubQuery query =
        SubQuery.of(
            List.of(events),
            DimensionFilterParser.parse(filter, FilterRules.DEFAULT),
            List.of(groupBy),
            new Timeline(range, ZoneOffset.UTC, null, List.of()),
            SubQuery.VisitorAccuracy.UNWANTED,
            SegmentMembers.EVERYONE);
    return new SourcePlanner(rules, NOW, source, query, EventHistory.UNKNOWN)
        .plan(spareDimensions, TimeRange.NONE);
  }

  private static TimeRange range(String start, String end) {
    return new TimeRange(Instant.parse(start), Instant.parse(end));
  }
}
