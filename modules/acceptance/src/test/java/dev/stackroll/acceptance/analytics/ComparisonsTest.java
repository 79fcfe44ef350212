package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stores")
class ComparisonsTest {
  private static final Year YEAR = Year.from(AnalyticsProject.daysAgo(0)).minusYears(1);
  private static final String OCTOBER = YEAR.atMonth(10).toString();
  private static final String NOVEMBER = YEAR.atMonth(11).toString();
  private static final LocalDate HALLOWEEN = YEAR.atMonth(10).atDay(31);
  private static final LocalDate IN_NOVEMBER = YEAR.atMonth(11).atDay(2);

  /** Bing and Yahoo are gone in November, and Ecosia is new. */
  private static final AnalyticsProject SHOP =
      new AnalyticsProject("UTC")
          .view("a", at(HALLOWEEN.minusDays(9), "10:00"), "source", "Google", "page", "/")
          .view("b", at(HALLOWEEN.minusDays(9), "10:00"), "source", "Yahoo", "page", "/old")
          .view("c", at(HALLOWEEN, "10:00"), "source", "Bing", "page", "/old")
          .event(
              "sale",
              "c",
              at(HALLOWEEN, "10:01"),
              Map.of("amount", 8.0),
              "dimensions.currency",
              "EUR")
          .view("d", at(IN_NOVEMBER, "10:00"), "source", "Google", "page", "/")
          .view("e", at(IN_NOVEMBER, "10:00"), "source", "Google", "page", "/")
          .view("f", at(IN_NOVEMBER, "10:00"), "source", "Ecosia", "page", "/")
          .flush();

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Kolkata"})
  void flatTrafficShowsNoChangeInARangeThatIsNotOver(String zone) {
    // The cut moves on while the test runs, and has half an hour until it meets another view.
    Instant now = TestServer.shared().clock().instant();
    var site = new AnalyticsProject(zone);
    for (int step = 0; step < 6 * 48; step++) {
      Instant time = now.minusMillis(1).minus(Duration.ofMinutes(30L * step));
      site.view("visitor " + step, time, "source", "Google", "page", "/");
    }
    site.flush();
    TestServer.shared().admin().post(site.path("goals"), Map.of("name", "Home", "page", "/"));
    // It reaches into tomorrow, so that it stays the same range if midnight passes.
    LocalDate today = LocalDate.ofInstant(now, ZoneId.of(zone));
    String time = today.minusDays(1) + ".." + today.plusDays(1);

    for (String route :
        List.of("summary", "timeseries", "breakdown?dimension=source", "pages", "goals")) {
      JsonNode reply = compared(site, route, time, "previous-period");
      assertThat(reply.at("/plan/warnings")).isEmpty();
      assertThat(reply.at("/previous/change/visitors")).as(route).hasToString("0");
      assertThat(reply.get("rows"))
          .as(route)
          .isNotEmpty()
          .allMatch(
              row ->
                  row.at("/values/visitors").asInt()
                      == row.at("/previous/values/visitors").asInt());
      for (JsonNode step : reply.at("/plan/steps")) {
        if (step.get("source").asText().equals("raw")) {
          Instant from = Instant.parse(step.findValue("from").asText());
          assertThat(Instant.parse(step.findValue("to").asText()))
              .isBefore(from.plus(Duration.ofMinutes(90)));
        }
      }
    }
  }

  @Test
  void theLastMinutesBeforeTheCutCountInEachGroupAndOnceInTheTotals() {
    Instant cut = at(IN_NOVEMBER, "10:30");
    var site =
        new AnalyticsProject("UTC")
            .view("a", cut.minusSeconds(3_600), "source", "Google", "page", "/")
            .view("a", cut.minusSeconds(600), "source", "Google", "page", "/")
            .view("a", cut.minusSeconds(300), "source", "Google", "page", "/cart")
            .view("b", cut.minusSeconds(60), "source", "Bing", "page", "/gone")
            .view("c", cut.plusSeconds(60), "source", "Bing", "page", "/late")
            .view("d", at(IN_NOVEMBER.plusDays(1), "10:00"), "source", "Google", "page", "/")
            .flush();
    String earlier = at(IN_NOVEMBER, "00:00") + ".." + cut;

    for (int limit : List.of(3, 2_000)) {
      JsonNode reply =
          site.agreed(
              "time",
              IN_NOVEMBER.plusDays(1).toString(),
              "compare",
              earlier,
              "group_by",
              "page",
              "metrics",
              List.of("visitors", "pageviews", "exits"),
              "limit",
              limit);
      assertThat(AnalyticsProject.sources(reply)).contains("hour", "raw");
      assertThat(changes(reply)).isEqualTo("/ 0, /cart -1, /gone -1");
      assertThat(reply.at("/previous/totals/visitors").intValue()).isEqualTo(2);
    }
  }

  @Test
  void aCutWithoutRawEventsEndsOnAWholeRow() {
    JsonNode reply = SHOP.query("time", "30d", "compare", "previous-period", "source", "rollups");

    assertThat(reply.at("/previous/range/to").asText()).endsWith(":00:00Z");
    assertThat(reply.at("/plan/warnings")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"day", "week", "6h"})
  void theRowsOfAFileAddUpWhicheverRangeIsLonger(String interval) {
    for (List<String> months : List.of(List.of(NOVEMBER, OCTOBER), List.of(OCTOBER, NOVEMBER))) {
      List<List<String>> file =
          file("timeseries?interval=" + interval, months.get(0), months.get(1));
      for (String column : List.of("pageviews", "previous_pageviews")) {
        int index = file.get(0).indexOf(column);
        assertThat(
                file.stream()
                    .skip(1)
                    .map(cells -> cells.get(index))
                    .filter(cell -> !cell.isEmpty())
                    .mapToInt(Integer::parseInt)
                    .sum())
            .as("%s of %s", column, months)
            .isEqualTo(3);
      }
    }
  }

  @Test
  void aBucketThatOnlyTheEarlierRangeHasIsARowWithNoFiguresOfItsOwn() {
    JsonNode reply = november("interval", "day", "metrics", List.of("events", "sum:amount@sale"));
    JsonNode last = reply.at("/rows/30");

    assertThat(reply.get("total_rows").intValue()).isEqualTo(31);
    assertThat(last.get("bucket").isNull()).isTrue();
    assertThat(last.get("values")).allMatch(JsonNode::isNull);
    assertThat(last.at("/previous/bucket").asText()).startsWith(HALLOWEEN.toString());
    assertThat(last.at("/previous/values/events").intValue()).isEqualTo(1);
    assertThat(last.at("/previous/change")).allMatch(JsonNode::isNull);
    assertThat(last.at("/previous/change_by_currency/sum:amount@sale/EUR").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          breakdown?dimension=source                       | 4 | Google 1, Ecosia null, Bing -1, Yahoo -1
          breakdown?dimension=source&limit=2&skip=1        | 4 | Ecosia null, Bing -1
          breakdown?dimension=source&limit=1&skip=3        | 4 | Yahoo -1
          breakdown?dimension=source&sort=visitors&limit=3 | 4 | Bing -1, Yahoo -1, Ecosia null
          breakdown?dimension=source&sort=-source&limit=1  | 4 | Yahoo -1
          breakdown?dimension=source&source=raw            | 4 | Google 1, Ecosia null, Bing -1, Yahoo -1
          pages                                            | 2 | / 2, /old -1
          exit-pages                                       | 2 | / 2, /old -1
          """)
  void aGroupThatFellToZeroIsListed(String route, int total, String changes) {
    JsonNode reply = compared(SHOP, route, NOVEMBER, "previous-period");

    assertThat(changes(reply)).isEqualTo(changes);
    assertThat(reply.get("total_rows").intValue()).isEqualTo(total);
  }

  @Test
  void aFileHasTheGroupsThatFellToZero() {
    assertThat(file("breakdown?dimension=source", NOVEMBER, OCTOBER))
        .map(cells -> String.join(",", cells))
        .endsWith("Yahoo,0,0,0,,,,1,1,1,1,0,1");
  }

  @Test
  void conditionsTestTheRowsOwnFigures() {
    assertThat(changes(november("group_by", "source", "having", "events==0", "limit", 5)))
        .isEqualTo("Bing -1, Yahoo -1");
    assertThat(changes(november("group_by", "source", "having", "visitors>1")))
        .isEqualTo("Google 1");
    assertThat(
            changes(
                november("group_by", "source", "event", "sale", "only_rows_with_base_event", true)))
        .isEqualTo("Bing -1");
  }

  @Test
  void aSeriesHasTheGroupsAndBucketsOfBothRanges() {
    assertThat(november("group_by", "source", "interval", "day").get("rows")).hasSize(4 * 31);
    assertThat(changes(november("group_by", "source", "interval", "day", "fill", "none")))
        .isEqualTo("Ecosia null, Google null, Google -1, Yahoo -1, Bing null");
  }

  @Test
  void aSumFallsToZeroButAnAverageHasNoChange() {
    JsonNode reply = november("event", "sale", "metrics", List.of("sum:amount", "avg:amount"));

    assertThat(reply.findValues("change_by_currency"))
        .hasSize(2)
        .allSatisfy(
            change ->
                assertThat(change)
                    .hasToString("{\"sum:amount\":{\"EUR\":-1},\"avg:amount\":{\"EUR\":null}}"));
  }

  private static JsonNode november(Object... query) {
    List<Object> fields = new ArrayList<>(List.of("time", NOVEMBER, "compare", OCTOBER));
    fields.addAll(List.of(query));
    return SHOP.agreed(fields.toArray());
  }

  private static JsonNode compared(
      AnalyticsProject site, String route, String time, String compare) {
    return site.get("analytics/" + route, "time", time, "compare", compare).expect(200).json();
  }

  private static List<List<String>> file(String route, String time, String compare) {
    return SHOP.get("analytics/" + route, "time", time, "compare", compare, "format", "csv")
        .expect(200)
        .body()
        .lines()
        .map(Splitter.on(',')::splitToList)
        .toList();
  }

  /** Gives each row's group, and the change in its visitors. */
  private static String changes(JsonNode reply) {
    List<String> rows = new ArrayList<>();
    for (JsonNode row : reply.get("rows")) {
      rows.add(
          row.get("dimensions").elements().next().asText()
              + " "
              + row.at("/previous/change/visitors"));
    }
    return String.join(", ", rows);
  }
}
