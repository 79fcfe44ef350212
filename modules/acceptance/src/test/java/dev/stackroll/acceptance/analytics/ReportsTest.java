package dev.stackroll.acceptance.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.analytics.Hit;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class ReportsTest {
  private static final LocalDate DAY = AnalyticsProject.daysAgo(3);
  private static final AnalyticsProject SHOP =
      new AnalyticsProject("UTC")
          .view(
              "ann", AnalyticsProject.at(DAY, "10:00"), "page", "/", "source", "=HYPERLINK(\"x\")")
          .view("ann", AnalyticsProject.at(DAY, "10:02"), "page", "/thanks/a")
          .event("purchase", "ann", AnalyticsProject.at(DAY, "10:03"), Map.of("amount", 9.5))
          .view("bob", AnalyticsProject.at(DAY, "11:00"), "page", "/", "source", "Direct")
          .view(
              "bob",
              AnalyticsProject.at(DAY.minusDays(1), "11:00"),
              "page",
              "/",
              "source",
              "Direct")
          .add(
              "",
              new Hit(
                  Hit.BOT,
                  AnalyticsProject.at(DAY, "12:00"),
                  false,
                  1,
                  Map.of("bot", "GPTBot", "bot_category", "AI"),
                  Map.of()))
          .flush();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          summary                       | 2 3 2 0.5 90 1.5 0 0
          summary?filter=page:%22/%22   | 2 2 null null null null null null
          timeseries?interval=day       | 2 3 2 0.5 90 1.5
          breakdown?dimension=page      | / 2 2 null null null null, /thanks/a 1 1 null null null null
          pages                         | / 2 2 2 1 0.5, /thanks/a 1 1 0 1 1
          pages?sort=-exit_rate&limit=1 | /thanks/a 1 1 0 1 1
          exit-pages?skip=1             | /thanks/a 1 1 1 1
          bots                          | GPTBot AI 1
          """)
  void eachReportIsTheSameFromBothSources(String route, String rows) {
    for (String source : List.of("auto", "raw")) {
      assertThat(String.join(", ", ApiReply.lines(report(route, "source", source).json())))
          .isEqualTo(rows);
    }
  }

  @Test
  void aListWithoutTotalsHasTheSameRowsAndReadsOnlyThose() {
    JsonNode whole = SHOP.get("analytics/pages", "compare", "previous-period").expect(200).json();

    JsonNode bare =
        SHOP.get("analytics/pages", "compare", "previous-period", "totals", "omit")
            .expect(200)
            .json();

    assertThat(bare.get("rows")).isNotEmpty().isEqualTo(whole.get("rows"));
    assertThat(bare.get("totals")).isNotEmpty().allMatch(JsonNode::isNull);
    assertThat(bare.at("/previous/totals")).isNotEmpty().allMatch(JsonNode::isNull);
    assertThat(bare.at("/plan/steps").findValues("dimensions")).noneMatch(JsonNode::isEmpty);
  }

  @Test
  void realTimeShowsTheLastMinutes() {
    SHOP.view("cy", TestServer.shared().clock().instant(), "page", "/now").flush();
    assertThat(ApiReply.lines(SHOP.get("analytics/realtime", "minutes", "1440").json()))
        .containsExactly("/now 1 1");
    SHOP.get("analytics/realtime", "minutes", "0").problem(400, "invalid_request");
  }

  @Test
  void goalsCountAllHistoryByEventOrByPage() {
    ApiClient admin = TestServer.shared().admin();
    String bought =
        admin
            .post(
                SHOP.path("goals"),
                Map.of("name", "Bought", "event", "purchase", "value", "amount"))
            .expect(201)
            .text("id");
    String thanked =
        admin
            .post(SHOP.path("goals"), Map.of("name", "Thanked", "page", "/thanks/*"))
            .expect(201)
            .text("id");
    admin.post(SHOP.path("goals"), Map.of("name", "Bought", "event", "x")).problem(409, "conflict");
    admin.post(SHOP.path("goals"), Map.of("name", "Nothing")).problem(422, "unprocessable");

    assertThat(ApiReply.lines(report("goals").json()))
        .containsExactly(bought + " Bought 1 1 0.5 9.5", thanked + " Thanked 1 1 0.5 null");

    admin.delete(SHOP.path("goals/" + bought)).expect(204);
    admin.put(SHOP.path("goals/" + thanked), Map.of("name", "Home", "page", "/")).expect(200);
    assertThat(ApiReply.lines(report("goals").json()))
        .containsExactly(thanked + " Home 2 2 1 null");
  }

  @Test
  void aDownloadHoldsTheComparisonAndNoFormula() {
    ApiReply file =
        report("breakdown?dimension=source", "format", "csv", "compare", "previous-period");
    assertThat(file.header("Content-Disposition").orElseThrow()).contains("breakdown.csv");
    List<String> lines = file.body().lines().toList();
    assertThat(lines.get(0)).contains("source,visitors,pageviews", "previous_visitors");
    assertThat(lines.subList(1, 3))
        .containsExactly(
            "\"'=HYPERLINK(\"\"x\"\")\",1,2,1,0,180,2,0,0,0,,,", "Direct,1,1,1,1,0,1,1,1,1,1,0,1");
  }

  private static ApiReply report(String route, String... query) {
    return SHOP.get(
            "analytics/" + route,
            ObjectArrays.concat(query, new String[] {"time", DAY.toString()}, String.class))
        .expect(200);
  }
}
