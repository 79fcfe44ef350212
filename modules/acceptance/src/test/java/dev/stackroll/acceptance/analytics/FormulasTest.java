package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few measurements, whose figures can be worked out by hand. */
@Tag("stores")
class FormulasTest {
  private static final LocalDate FIRST = AnalyticsProject.daysAgo(6);
  private static final LocalDate THIRD = FIRST.plusDays(2);
  private static final String DAYS = FIRST + ".." + THIRD;

  private static final AnalyticsProject APP =
      new AnalyticsProject("UTC")
          .event(
              "load",
              "ann",
              at(FIRST, "10:00"),
              Map.of("ms", 30.0),
              "page",
              "/a",
              "dimensions.plan",
              "pro")
          .event(
              "load",
              "bob",
              at(FIRST, "10:00"),
              Map.of("ms", 10.0),
              "page",
              "/b",
              "dimensions.plan",
              "")
          .event("load", "bob", at(FIRST, "10:01"), Map.of("ms", 10.0), "page", "/b")
          .event(
              "load",
              "cy",
              at(FIRST.plusDays(1), "11:00"),
              Map.of("ms", 100.0),
              "page",
              "/a",
              "dimensions.plan",
              "pro")
          .event("load", "ann", at(THIRD, "12:00"), Map.of("ms", 0.5), "page", "/a")
          .event("load", "dan", at(THIRD, "12:00"), Map.of("ms", 40.0), "page", "/a")
          .event("load", "dan", at(THIRD, "09:00"), Map.of(), "page", "/c")
          .flush();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          p50:ms | 10,100,0.5 | 10
          p100:ms | 30,100,40 | 100
          p99.9:ms@load | 10,100,0.5 | 40
          first:ms | 10,100,0.5 | 10
          last:ms | 10,100,40 | 40
          distinct:dimensions.plan | 2,1,0 | 2
          distinct:page | 2,1,2 | 3
          count_between(ms, 10, 40) | 3,0,0 | 3
          sub(events, visitors) | 1,0,1 | 3
          div(events, 0) | null,null,null | null
          where(p95:ms, 'page:/b') | 10,null,null | 10
          add(1, where(avg:ms, 'page:/b')) | 11,null,null | 11
          moving_avg(where(min:ms, 'page:/b'), 2) | 10,10,null | 10
          diff(where(max:ms, '$hour_of_day:(10 OR 12)')) | 0,null,10 | 10
          percent(div(count:ms, add(events, 1))) | 75,50,50 | 75
          where(add(events, sum:ms), "page:/a", 'dimensions.plan:pro') | 31,101,0 | 132
          where(events, "$hour_of_day:[10 TO 11]") | 3,1,0 | 4
          rate(mul(events, 3), 259200) | 27,9,27 | 21
          cumulative(events) | 3,4,7 | 7
          moving_avg(events, 2) | 3,2,2 | 7
          lag(events) | null,3,1 | 7
          lead(events, 2) | 3,null,null | 7
          diff(max:ms) | 0,70,-60 | 10
          increase(max:ms) | 0,70,40 | 110
          div(diff(max:ms), 2) | 0,35,-30 | 5
          """)
  void aMetricHasItsRowsAndItsTotal(String metric, String rows, String total) {
    JsonNode reply =
        APP.agreed("time", DAYS, "event", "load", "interval", "day", "metrics", metric);
    assertThat(String.join(",", lines(reply))).isEqualTo(rows);
    assertThat(reply.get("totals").get(metric).asText()).isEqualTo(total);
  }

  @ParameterizedTest
  @CsvSource({
    "events, 0",
    "sum:ms, 0",
    "count:ms, 0",
    "distinct:page, 0",
    "rate(events), 0",
    "diff(events), 0",
    "increase(sum:ms), 0",
    "diff(max:ms), null",
    "avg:ms, null",
    "min:ms, null",
    "max:ms, null",
    "stddev:ms, null",
    "variance:ms, null",
    "p95:ms, null",
    "first:ms, null",
    "last:ms, null",
    "bounce_rate, null",
    "exit_rate, null",
    "avg_session_duration, null",
    "error_free_rate, null",
    "conversion_rate:load, null"
  })
  void whereNothingHappenedOnlyACountOrASumHasAValue(String metric, String figure) {
    for (String fill : List.of("zero", "previous", "linear")) {
      JsonNode reply =
          APP.agreed(
              "time",
              THIRD.plusDays(1).toString(),
              "event",
              "load",
              "interval",
              "day",
              "fill",
              fill,
              "metrics",
              metric);
      assertThat(lines(reply)).containsExactly(figure);
      assertThat(reply.get("totals").get(metric).asText()).isEqualTo(figure);
      assertThat(reply.at("/plan/warnings")).isEmpty();
    }
  }

  @Test
  void aCountWithNoRowsHasNotChanged() {
    JsonNode reply =
        APP.agreed("time", DAYS, "interval", "day", "fill", "none", "metrics", "diff(events)");
    assertThat(lines(reply)).isEmpty();
    assertThat(reply.at("/totals/diff(events)").asText()).isEqualTo("0");
  }

  @Test
  void aRowWithNoValueComesLastEitherWayAndPassesNoCondition() {
    assertThat(averagesByPage("order_by", "avg:ms"))
        .containsExactly("/b 10", "/a 42.625", "/c null");
    assertThat(averagesByPage("order_by", "-avg:ms"))
        .containsExactly("/a 42.625", "/b 10", "/c null");
    assertThat(averagesByPage("having", "avg:ms!=10")).containsExactly("/a 42.625");
    assertThat(averagesByPage("having", "avg:ms<20")).containsExactly("/b 10");
  }

  private static List<String> averagesByPage(String field, String value) {
    return lines(
        APP.agreed(
            "time", DAYS, "event", "load", "group_by", "page", "metrics", "avg:ms", field, value));
  }

  @Test
  void aFormulaThatOverflowsIsNullWithAWarning() {
    JsonNode reply = APP.ask("time", DAYS, "metrics", "mul(sum:ms@load, 1e308)").json();
    assertThat(lines(reply)).containsExactly("null");
    assertThat(reply.at("/plan/warnings/0").asText()).contains("too large");
  }

  @Test
  void aFillLeavesTheZerosOfABucketThatHasData() {
    String ofC = "where(events,'page:/c')";
    assertThat(
            lines(
                APP.agreed(
                    "time",
                    FIRST + ".." + THIRD.plusDays(1),
                    "event",
                    "load",
                    "interval",
                    "day",
                    "fill",
                    "previous",
                    "metrics",
                    List.of("events", ofC, "where(max:ms,'page:/b')"))))
        .containsExactly("3 0 10", "1 0 10", "3 1 10", "3 1 10");
  }

  @Test
  void aHistogramIsItsBins() {
    assertThat(
            APP
                .agreed("time", DAYS, "metrics", "histogram(ms@load, 0, 10, 100, Infinity)")
                .get("totals")
                .properties()
                .stream()
                .map(Object::toString))
        .containsExactly(
            "count_between(ms@load,0,10)=1",
            "count_between(ms@load,10,100)=4",
            "count_between(ms@load,100,Infinity)=1");
  }

  @Test
  void eachBucketKeepsItsLargestRowsBeforePaging() {
    JsonNode reply =
        APP.agreed(
            "time",
            DAYS,
            "event",
            "load",
            "interval",
            "day",
            "group_by",
            "page",
            "metrics",
            "events",
            "limit_per_bucket",
            1,
            "limit",
            2);
    assertThat(lines(reply)).containsExactly("/b 2", "/a 1");
    assertThat(reply.get("total_rows").asInt()).isEqualTo(3);
  }

  @Test
  void havingAndOrderTakeFormulas() {
    assertThat(
            lines(
                APP.agreed(
                    "time",
                    DAYS,
                    "event",
                    "load",
                    "group_by",
                    "page",
                    "metrics",
                    "p100:ms",
                    "having",
                    "where(events,\"$hour_of_day:>9\")>0",
                    "order_by",
                    "div(visitors,events)")))
        .containsExactly("/b 10", "/a 100");
  }

  @Test
  void aTotalOfChangesAddsEveryGroupInBothPeriods() {
    JsonNode reply =
        APP.agreed(
            "time",
            THIRD + ".." + THIRD.plusDays(1),
            "event",
            "load",
            "interval",
            "day",
            "group_by",
            "page",
            "metrics",
            "diff(events)",
            "compare",
            "previous-period",
            "limit",
            1);
    assertThat(reply.at("/totals/diff(events)").asInt()).isEqualTo(-3);
    assertThat(reply.at("/previous/totals/diff(events)").asInt()).isEqualTo(-2);
  }

  @Test
  void aRateCountsOnlyThePartOfABucketThatIsInTheRange() {
    assertThat(
            lines(
                APP.agreed(
                    "time",
                    at(FIRST, "10:00") + ".." + at(FIRST, "12:00"),
                    "event",
                    "load",
                    "interval",
                    "day",
                    "metrics",
                    "rate(events,3600)")))
        .containsExactly("1.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cumulative(events) | needs an interval
          p101:ms | no metric
          add(events) | two metrics
          add(events, 1 | position 13
          where(events, page:/a) | in quotes
          where(bounces, "page:/a") | use a segment
          lag(events, 10001) | from 1 to 10000
          histogram(ms, 5, 1) | must rise
          median(events) | no function
          distinct:nothing | no dimension
          """)
  void aFaultyMetricIsRefusedByItsCause(String metric, String cause) {
    assertThat(APP.ask("metrics", metric).problem(400, "invalid_request")).contains(cause);
  }

  @Test
  void aFormulaPastALimitIsRefused() {
    assertThat(
            APP.ask("metrics", "percent(".repeat(33) + "events" + ")".repeat(33))
                .problem(400, "invalid_request"))
        .contains("32 nested");
    assertThat(APP.ask("metrics", "p50:ms", "source", "rollups").problem(400, "invalid_request"))
        .contains("Only raw events");
  }
}
