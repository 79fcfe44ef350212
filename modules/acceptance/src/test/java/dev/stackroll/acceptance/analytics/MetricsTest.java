package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A few visits, whose figures can be worked out by hand. */
@Tag("stores")
class MetricsTest {
  private static final LocalDate FIRST = AnalyticsProject.daysAgo(6);
  private static final LocalDate SECOND = FIRST.plusDays(1);
  private static final LocalDate FOURTH = FIRST.plusDays(3);
  private static final String DAYS = FIRST + ".." + FOURTH;

  private static final AnalyticsProject SHOP =
      new AnalyticsProject("UTC")
          .view("ann", at(FIRST, "23:50"), "page", "/a", "country", "DE")
          .view("ann", at(SECOND, "00:10"), "page", "/b")
          .event(
              "purchase",
              "ann",
              at(SECOND, "00:12"),
              Map.of("revenue", 0.1, "items", 2.0),
              "dimensions.plan",
              "pro")
          .view("bob", at(SECOND, "10:00"), "page", "/a", "country", "")
          .view("cy", at(FOURTH, "10:00"), "page", "/c")
          .event("purchase", "cy", at(FOURTH, "10:01"), Map.of("revenue", 0.2))
          .event(
              "purchase",
              "cy",
              at(FOURTH, "10:02"),
              Map.of("revenue", 0.6),
              "dimensions.plan",
              "pro")
          .event("gauge", "", at(FIRST, "01:00"), Map.of("x", -1e308))
          .event("gauge", "", at(FIRST.plusDays(2), "01:00"), Map.of("x", 1e308))
          .event("gauge", "", at(FIRST.plusDays(2), "02:00"), Map.of("x", 1e308))
          .flush();

  @Test
  void aSessionCountsWhereItStartedAndItsExitWhereItHappened() {
    List<String> metrics =
        List.of(
            "pageviews",
            "visitors",
            "sessions",
            "bounces",
            "session_duration",
            "pageviews_per_session",
            "entrances",
            "exits");
    JsonNode reply = SHOP.agreed("time", DAYS, "interval", "day", "metrics", metrics);
    assertThat(lines(reply))
        .containsExactly(
            "1 1 1 0 1320 2 1 0", "2 2 1 1 0 1 1 2", "0 0 0 0 0 null 0 0", "1 1 1 0 120 1 1 1");
    assertThat(reply.at("/totals/visitors").asInt()).isEqualTo(3);
    assertThat(reply.at("/rows/0/bucket").asText()).isEqualTo(FIRST + "T00:00:00Z");
    assertThat(AnalyticsProject.sources(reply)).containsExactly("day");
  }

  @Test
  void anExitMovesOffThePageThatWasLeft() {
    assertThat(
            lines(
                SHOP.agreed(
                    "time",
                    DAYS,
                    "group_by",
                    "page",
                    "metrics",
                    List.of("pageviews", "entrances", "exits", "exit_rate"))))
        .containsExactly("/a 2 2 1 0.5", "/b 1 0 1 1", "/c 1 1 1 1");
    assertThat(
            lines(
                SHOP.agreed(
                    "time", DAYS, "filter", "page:/\\/[a]/ OR page:*c", "metrics", "exits")))
        .containsExactly("2");
  }

  @Test
  void aMissingDimensionIsNotAnEmptyOne() {
    assertThat(
            lines(
                SHOP.agreed(
                    "time",
                    DAYS,
                    "group_by",
                    "country",
                    "metrics",
                    List.of("events", "bounce_rate"))))
        .containsExactly("DE 2 0", " 1 1", "null 1 0");
    JsonNode present =
        SHOP.agreed("time", DAYS, "group_by", "country", "metrics", "events", "omit_missing", true);
    assertThat(lines(present)).containsExactly("DE 2", " 1");
    assertThat(present.at("/totals/events").asInt()).isEqualTo(4);
  }

  @Test
  void valuesAddUpAsDecimals() {
    assertThat(
            lines(
                SHOP.agreed(
                    "time",
                    DAYS,
                    "event",
                    "purchase",
                    "metrics",
                    List.of(
                        "sum:revenue",
                        "avg:revenue",
                        "min:revenue",
                        "max:revenue",
                        "count:items",
                        "sum:absent"))))
        .containsExactly("0.9 0.3 0.1 0.6 1 0");
  }

  @Test
  void conversionIsAShareOfVisitors() {
    assertThat(
            lines(
                SHOP.agreed(
                    "time",
                    DAYS,
                    "group_by",
                    "country",
                    "order_by",
                    "country",
                    "metrics",
                    List.of("conversion_rate:purchase", "sum:revenue@purchase"))))
        .containsExactly(" 0 0", "DE 1 0.1", "null 1 0.8");
  }

  @Test
  void aCustomDimensionIsReadFromRawEventsWithASuggestion() {
    JsonNode reply =
        SHOP.agreed(
            "time",
            DAYS,
            "event",
            "purchase",
            "group_by",
            "dimensions.plan",
            "metrics",
            List.of("events", "visitors", "sum:revenue"));
    assertThat(lines(reply)).containsExactly("pro 2 2 0.7", "null 1 1 0.2");
    assertThat(reply.at("/plan/suggestions/0").asText()).contains("dimensions.plan");
  }

  @Test
  void aSumThatOverflowsIsNullWithAWarningAndTheAverageIsNot() {
    for (String source : List.of("raw", "rollups")) {
      JsonNode reply =
          SHOP.query(
              "time",
              FIRST.plusDays(2).toString(),
              "event",
              "gauge",
              "source",
              source,
              "metrics",
              List.of("sum:x", "avg:x", "variance:x"));
      assertThat(lines(reply)).containsExactly("null 1.0E308 0");
      assertThat(reply.at("/plan/complete").asBoolean()).isFalse();
    }
  }

  @Test
  void eachFillTreatsAnEmptyBucketInItsOwnWay() {
    Function<String, List<String>> filled =
        fill ->
            lines(
                SHOP.agreed(
                    "time",
                    DAYS,
                    "event",
                    "gauge",
                    "interval",
                    "day",
                    "metrics",
                    "max:x",
                    "fill",
                    fill));
    assertThat(filled.apply("none")).containsExactly("-1.0E308", "1.0E308");
    assertThat(filled.apply("zero")).containsExactly("-1.0E308", "null", "1.0E308", "null");
    assertThat(filled.apply("previous"))
        .containsExactly("-1.0E308", "-1.0E308", "1.0E308", "1.0E308");
    assertThat(filled.apply("linear")).containsExactly("-1.0E308", "0", "1.0E308", "1.0E308");
  }

  @Test
  void rowsPairWithTheComparedRangeByGroupAndPosition() {
    JsonNode reply =
        SHOP.agreed(
            "time",
            SECOND.toString(),
            "group_by",
            "page",
            "metrics",
            "events",
            "compare",
            "previous-period");
    assertThat(lines(reply)).containsExactly("/a 1", "/b 1");
    assertThat(
            reply.get("rows").findValues("previous").stream()
                .map(each -> each.at("/values/events") + " " + each.at("/change/events")))
        .containsExactly("1 0", "0 null");
    assertThat(reply.at("/previous/change/events").asDouble()).isEqualTo(1);
    JsonNode series =
        SHOP.agreed(
            "time",
            FIRST.plusDays(2) + ".." + FOURTH,
            "interval",
            "day",
            "metrics",
            "events",
            "compare",
            "previous-period");
    assertThat(series.at("/rows/1/previous/bucket").asText()).isEqualTo(SECOND + "T00:00:00Z");
    assertThat(series.at("/rows/1/previous/change/events").asDouble()).isEqualTo(-0.5);
  }

  @Test
  void totalsIgnoreHavingPagingAndTheBaseEvent() {
    JsonNode page =
        SHOP.agreed(
            "time",
            DAYS,
            "group_by",
            "page",
            "metrics",
            "events",
            "having",
            "entrances>0",
            "order_by",
            "-page",
            "skip",
            1,
            "limit",
            5);
    assertThat(lines(page)).containsExactly("/a 2");
    assertThat(page.get("total_rows").asInt()).isEqualTo(2);
    assertThat(page.at("/totals/events").asInt()).isEqualTo(4);
    JsonNode based =
        SHOP.agreed(
            "time",
            DAYS,
            "event",
            "signup",
            "metrics",
            "events:purchase",
            "only_rows_with_base_event",
            true);
    assertThat(lines(based)).isEmpty();
    assertThat(based.at("/totals/events:purchase").asInt()).isEqualTo(3);
  }

  @Test
  void aMetricThatTheGroupingRulesOutIsRefusedOrLeftOut() {
    List<String> metrics = List.of("events", "bounce_rate");
    assertThat(SHOP.ask("group_by", "page", "metrics", metrics).problem(400, "invalid_request"))
        .contains("bounce_rate", "page");
    assertThat(
            SHOP.query("group_by", "page", "metrics", metrics, "omit_inapplicable_metrics", true)
                .get("totals"))
        .hasToString("{\"events\":4}");
  }

  @Test
  void readsGoOnWhileOtherMonthsGetTheirIndices() {
    var other = new AnalyticsProject("UTC");
    CompletableFuture<Void> imported =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(3, 13)
                    .forEach(
                        months ->
                            other.view("ann", at(FIRST.minusMonths(months), "10:00")).flush()));
    do {
      assertThat(lines(SHOP.query("time", DAYS, "source", "raw"))).containsExactly("4 3");
    } while (!imported.isDone());
    imported.join();
  }

  @Test
  void allTimeIsAnsweredFromRollups() {
    JsonNode reply = SHOP.query("time", "*", "group_by", "page", "limit", 1);
    assertThat(lines(reply)).containsExactly("/a 2 2");
    assertThat(reply.at("/plan/complete").asBoolean()).isTrue();
  }

  @Test
  void anotherProjectsEventsAreOutOfAnyFiltersReach() {
    assertThat(lines(SHOP.query("filter", "page:/a OR NOT page:/a"))).containsExactly("4 3");
    JsonNode other = new AnalyticsProject("UTC").agreed("filter", "page:/a OR NOT page:/a");
    assertThat(other.get("totals")).hasToString("{\"events\":0,\"visitors\":0}");
  }
}
