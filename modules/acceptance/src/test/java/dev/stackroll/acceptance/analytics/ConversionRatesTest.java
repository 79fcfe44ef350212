package dev.stackroll.acceptance.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.stackroll.acceptance.support.ApiReply;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stores")
class ConversionRatesTest {
  private static final String PLAN = "dimensions.plan";
  private static final String VARIANT = "dimensions.variant";
  private static final String RATE = "conversion_rate:purchase";
  private static final List<String> GOALS = List.of("Bought", "Joined", "Thanked", "Upgraded");
  private static final LocalDate DAY = AnalyticsProject.daysAgo(3);
  private static final LocalDate EVE = DAY.minusDays(1);
  private static final AnalyticsProject SHOP = shop();

  /**
   * Ten visitors see the pricing page: four from Google, and five with variant a. The server
   * reports two purchases of pro and one with no plan. The day before, one of four bought pro.
   */
  private static AnalyticsProject shop() {
    var shop = new AnalyticsProject("UTC");
    Instant seen = AnalyticsProject.at(DAY, "10:00");
    Instant bought = AnalyticsProject.at(DAY, "10:05");
    for (int i = 0; i < 10; i++) {
      String source = i < 4 ? "Google" : "Bing";
      String variant = i < 5 ? "a" : "b";
      shop.view(
          "v" + i,
          seen,
          "page",
          "/pricing",
          "hostname",
          "shop.example",
          "source",
          source,
          VARIANT,
          variant);
    }
    shop.event("purchase", "v0", bought, Map.of(), PLAN, "pro", "release", "2.0", VARIANT, "a")
        .event("purchase", "v9", bought, Map.of(), PLAN, "pro")
        .event("purchase", "v8", bought, Map.of())
        .view("v0", bought, "page", "/thanks", "hostname", "shop.example")
        .event("signup", "v1", bought, Map.of(), "page", "/pricing");
    for (int i = 0; i < 4; i++) {
      shop.view("v" + i, AnalyticsProject.at(EVE, "10:00"), "page", "/pricing");
    }
    shop.event("purchase", "v0", AnalyticsProject.at(EVE, "10:05"), Map.of(), PLAN, "pro");
    Stream.of(
            Map.of("name", "Bought", "event", "purchase"),
            Map.of("name", "Joined", "event", "signup", "page", "/pricing"),
            Map.of("name", "Thanked", "page", "/thanks"),
            Map.of("name", "Upgraded", "event", "upgrade"))
        .forEach(goal -> TestServer.shared().admin().post(shop.path("goals"), goal).expect(201));
    return shop.flush();
  }

  /** The rates are those of the goals in order. Nobody has reached the last. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                        | 10 | 0.3 0.1 0.1 0
          dimensions.plan:pro                       | 10 | 0.2 null null 0
          dimensions.plan:enterprise                | 10 | 0 null null 0
          _exists_:dimensions.plan                  | 10 | 0.2 null null 0
          NOT dimensions.plan:pro                   | 10 | 0.1 0.1 0.1 0
          release:2.0                               | 10 | 0.1 null null 0
          source:Google dimensions.plan:pro         | 4  | 0.25 null null 0
          source:Google OR dimensions.plan:pro      | 10 | 0.2 null null 0
          NOT (source:Bing OR NOT release:2.0)      | 4  | 0.25 null null 0
          NOT (source:Bing AND dimensions.plan:pro) | 10 | 0.2 0.1 0.1 0
          dimensions.variant:a                      | 5  | 0.2 null 0 0
          page:/pricing                             | 10 | null 0.1 null 0
          page:/th*                                 | 1  | null null 1 0
          page:/thanks OR source:Google             | 4  | null 0.25 0.25 0
          NOT page:/admin                           | 10 | 0.3 0.1 0.1 0
          hostname:shop.example                     | 10 | null null 0.1 0
          source:Nowhere dimensions.plan:pro        | 0  | null null null null
          """)
  void aFilterNarrowsTheAudienceByTheDimensionsThatItHas(
      String filter, int audience, String rates) {
    for (String source : List.of("auto", "raw")) {
      JsonNode report = goals("filter", filter, "source", source);
      assertThat(report.at("/totals/visitors").intValue()).isEqualTo(audience);
      assertThat(ratesByName(report, "/values")).isEqualTo(rates);
    }
    JsonNode query =
        SHOP.agreed("time", DAY.toString(), "filter", filter, "metrics", List.of("audience", RATE));
    assertThat(ApiReply.lines(query))
        .isSubsetOf(audience + " " + rates.substring(0, rates.indexOf(' ')));
    assertThat(query.at("/totals/audience").intValue()).isEqualTo(audience);

    List<String> ofGoals = Lists.transform(GOALS, name -> "conversion_rate:" + name);
    JsonNode byName = SHOP.agreed("time", DAY.toString(), "filter", filter, "metrics", ofGoals);
    assertThat(ofGoals.stream().map(key -> byName.get("totals").get(key).asText()))
        .containsExactly(rates.split(" ", -1));
  }

  @Test
  void aGoalsNameStandsForWhatItCounts() {
    JsonNode asEvent = SHOP.agreed("time", DAY.toString(), "event", "Thanked");
    assertThat(ApiReply.lines(asEvent)).containsExactly("1 1");
    List<String> rate = List.of("conversion_rate:Thanked");
    JsonNode byPage =
        SHOP.agreed("time", DAY.toString(), "metrics", rate, "group_by", List.of("page"));
    assertThat(ApiReply.lines(byPage)).containsExactly("/thanks 1", "/pricing null");
  }

  @Test
  void aGoalsEventIsNeverTakenForAnotherGoal() {
    var site =
        new AnalyticsProject("UTC").view("v", AnalyticsProject.at(DAY, "10:00"), "page", "/");
    Stream.of(Map.of("name", "Signup", "page", "/"), Map.of("name", "Joined", "event", "Signup"))
        .forEach(goal -> TestServer.shared().admin().post(site.path("goals"), goal).expect(201));
    assertThat(ratesByName(site.flush().get("analytics/goals").json(), "/values")).isEqualTo("0 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dimensions.plan        | ''                  | pro 10 0.2, null 10 0.1
          dimensions.plan        | dimensions.plan:pro | pro 10 0.2
          source                 | dimensions.plan:pro | Bing 6 0.16666666666666666, Google 4 0.25
          source                 | release:2.0         | Bing 6 0, Google 4 0.25
          source,dimensions.plan | source:Google       | Google pro 4 0.25, Google null 4 0
          dimensions.variant     | ''                  | a 5 0.2, b 5 0, null 1 1
          page                   | ''                  | /pricing 10 null, /thanks 1 null, null 0 null
          """)
  void aGroupHasTheRateOfTheFilterForItsValues(String groupBy, String filter, String rows) {
    List<String> dimensions = List.of(groupBy.split(",", -1));
    JsonNode reply =
        SHOP.agreed(
            "time",
            DAY.toString(),
            "filter",
            filter,
            "group_by",
            dimensions,
            "order_by",
            dimensions,
            "metrics",
            List.of("audience", RATE));
    assertThat(String.join(", ", ApiReply.lines(reply))).isEqualTo(rows);
  }

  @Test
  void theTopGroupsAndTheirComparisonKeepTheWholeAudience() {
    JsonNode reply =
        SHOP.agreed(
            "time",
            DAY.toString(),
            "compare",
            "previous-period",
            "group_by",
            List.of(PLAN),
            "metrics",
            List.of("visitors:purchase", RATE),
            "limit",
            1);
    assertThat(ApiReply.lines(reply)).containsExactly("pro 2 0.2");
    assertThat(reply.at("/rows/0/previous/values/" + RATE).doubleValue()).isEqualTo(0.25);
    assertThat(reply.at("/totals/" + RATE).doubleValue()).isEqualTo(0.3);
    assertThat(reply.at("/plan/notices/0").asText()).contains("'pageview'", PLAN);

    JsonNode report = goals("filter", PLAN + ":pro", "compare", "previous-period");
    assertThat(report.at("/previous/totals/visitors").intValue()).isEqualTo(4);
    assertThat(ratesByName(report, "/previous/values")).isEqualTo("0.25 0 null 0");
  }

  @Test
  void aBucketWithNoAudienceHasNoRate() {
    String narrowed = "where(percent(%s),'%s:pro')".formatted(RATE, PLAN);
    JsonNode reply =
        SHOP.agreed(
            "time",
            EVE.minusDays(1) + ".." + DAY,
            "interval",
            "day",
            "metrics",
            List.of(narrowed, RATE));
    assertThat(ApiReply.lines(reply)).containsExactly("null null", "25 0.25", "20 0.3");
  }

  @Test
  void aSegmentNarrowsBoth() {
    JsonNode report =
        goals("filter", PLAN + ":pro", "segment", "visitors with pageview where " + VARIANT + ":b");
    assertThat(ratesByName(report, "/values")).isEqualTo("0.2 null null 0");
    assertThat(report.at("/totals/visitors").intValue()).isEqualTo(5);
  }

  private static JsonNode goals(String... query) {
    String[] onDay =
        Stream.concat(Stream.of("time", DAY.toString()), Stream.of(query)).toArray(String[]::new);
    return SHOP.get("analytics/goals", onDay).expect(200).json();
  }

  private static String ratesByName(JsonNode report, String figures) {
    return report
        .required("rows")
        .valueStream()
        .sorted(Comparator.comparing(row -> row.at("/dimensions/goal").asText()))
        .map(row -> row.at(figures + "/conversion_rate").asText())
        .collect(Collectors.joining(" "));
  }
}
