package dev.stackroll.acceptance.analytics;

import static dev.stackroll.acceptance.analytics.AnalyticsProject.at;
import static dev.stackroll.acceptance.analytics.AnalyticsProject.sources;
import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import dev.stackroll.model.Json;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A few sales in euros and yen, whose figures can be worked out by hand. */
@Tag("stores")
class CurrenciesTest {
  private static final String CURRENCY = "dimensions.currency";
  private static final String SUM = "sum:revenue";
  private static final LocalDate FIRST = AnalyticsProject.daysAgo(4);
  private static final LocalDate SECOND = FIRST.plusDays(1);
  private static final String DAYS = FIRST + ".." + SECOND;

  private static final AnalyticsProject SHOP =
      new AnalyticsProject("UTC")
          .event("sale", "ann", at(FIRST, "10:00"), sale(10, 3), "country", "DE", CURRENCY, "EUR")
          .event("sale", "bob", at(FIRST, "11:00"), sale(30, 1), "country", "FR", CURRENCY, "eur")
          .event(
              "sale", "cho", at(SECOND, "10:00"), sale(1000, 2), "country", "JP", CURRENCY, "JPY")
          .event("refund", "cho", at(SECOND, "10:01"), sale(200, 1), CURRENCY, "JPY")
          .event("tip", "ann", at(FIRST, "10:01"), sale(2, 0), CURRENCY, "EUR")
          .event("gift", "ann", at(FIRST, "10:02"), sale(5, 0), CURRENCY, "EUR")
          .event("gift", "ann", at(FIRST, "10:03"), sale(7, 0))
          .event("credit", "ann", at(FIRST, "10:04"), sale(9, 0))
          .flush();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sum:revenue                                     | null | {'EUR':40,'JPY':1000}
          avg:revenue                                     | null | {'EUR':20,'JPY':1000}
          min:revenue                                     | null | {'EUR':10,'JPY':1000}
          stddev:revenue                                  | null | {'EUR':10,'JPY':0}
          p100:revenue                                    | null | {'EUR':30,'JPY':1000}
          first:revenue                                   | null | {'EUR':10,'JPY':1000}
          count_between(revenue,20,2000)                  | null | {'EUR':1,'JPY':1}
          div(sum:revenue,count:revenue)                  | null | {'EUR':20,'JPY':1000}
          div(sum:revenue,mul(visitors,2))                | null | {'EUR':6.666666666666667,'JPY':166.66666666666666}
          sub(sum:revenue,sum:revenue@refund)             | null | {'EUR':40,'JPY':800}
          add(sum:revenue@tip,sum:revenue@refund)         | null | {'EUR':2,'JPY':200}
          sum:revenue@gift                                | 12   | {'EUR':5,'none':7}
          avg:revenue@gift                                | 6    | {'EUR':5,'none':7}
          p50:revenue@gift                                | 5    | {'EUR':5,'none':7}
          last:revenue@gift                               | 7    | {'EUR':5,'none':7}
          count_between(revenue@gift,0,10)                | 2    | {'EUR':1,'none':1}
          sub(sum:revenue@tip,sum:revenue@credit)         | -7   | {'EUR':2,'none':-9}
          add(sum:revenue,sum:revenue@credit)             | null | {'EUR':40,'JPY':1000,'none':9}
          sum:revenue@tip                                 | 2    | {'EUR':2}
          sum:revenue@credit                              | 9    |
          count:revenue                                   | 3    |
          sum:items                                       | 6    |
          p100:items                                      | 3    |
          add(where(sum:revenue,'dimensions.currency:EUR'),div(where(sum:revenue,'dimensions.currency:jpy'),200)) | 45 |
          """)
  void noFigureMixesCurrencies(String metric, String plain, String byCurrency) {
    JsonNode reply = SHOP.agreed("event", "sale", "time", DAYS, "metrics", List.of(metric));

    assertThat(reply.get("totals").get(metric)).isEqualTo(json(plain));
    assertThat(reply.path("by_currency").get(metric))
        .isEqualTo(byCurrency == null ? null : json(byCurrency));
    assertThat(reply.at("/rows/0/by_currency")).isEqualTo(reply.path("by_currency"));
  }

  @Test
  void revenueComesFromRollupRows() {
    assertThat(sources(SHOP.query("event", "sale", "time", DAYS, "metrics", List.of(SUM))))
        .containsExactly("day");
  }

  @Test
  void aWindowRunsInEachCurrency() {
    List<String> metrics = List.of("cumulative(sum:revenue)", "diff(sum:revenue)");
    JsonNode reply =
        SHOP.agreed("event", "sale", "time", DAYS, "interval", "day", "metrics", metrics);

    assertThat(lines(reply)).containsExactly("null null", "null null");
    assertThat(reply.at("/rows/1/by_currency"))
        .containsExactly(json("{'EUR':40,'JPY':1000}"), json("{'EUR':-40,'JPY':1000}"));
    assertThat(reply.at("/by_currency/diff(sum:revenue)"))
        .isEqualTo(json("{'EUR':-40,'JPY':1000}"));
  }

  @Test
  void thereIsNoChangeFromOneCurrencyToAnother() {
    JsonNode reply =
        SHOP.agreed(
            "event",
            "sale",
            "time",
            SECOND + ".." + SECOND,
            "compare",
            "previous-period",
            "metrics",
            List.of(SUM));

    for (JsonNode previous : List.of(reply.get("previous"), reply.at("/rows/0/previous"))) {
      assertThat(previous.get("by_currency").get(SUM)).isEqualTo(json("{'EUR':40}"));
      assertThat(previous.get("change").get(SUM).isNull()).isTrue();
      assertThat(previous.get("change_by_currency").get(SUM))
          .isEqualTo(json("{'EUR':-1,'JPY':null}"));
    }
  }

  @Test
  void rowsAreOrderedAndTestedWithinEachCurrency() {
    assertThat(lines(byCountry("limit", 3))).containsExactly("FR 30 1", "DE 10 1", "JP 1000 1");
    assertThat(lines(byCountry("limit", 1))).containsExactly("FR 30 1");
    assertThat(lines(byCountry("having", List.of("sum:revenue>20"))))
        .containsExactly("FR 30 1", "JP 1000 1");
  }

  private static JsonNode byCountry(String field, Object value) {
    return SHOP.agreed(
        "event",
        "sale",
        "time",
        DAYS,
        "group_by",
        List.of("country"),
        "metrics",
        List.of(SUM, "visitors"),
        field,
        value);
  }

  @Test
  void goalsHaveAValueInEachCurrencyAndAFileAColumn() {
    for (String event : List.of("refund", "sale", "tip")) {
      TestServer.shared()
          .admin()
          .post(SHOP.path("goals"), Map.of("name", event, "event", event, "value", "revenue"))
          .expect(201);
    }

    JsonNode report = SHOP.get("analytics/goals", "sort", "-value").expect(200).json();
    assertThat(report.findValues("by_currency"))
        .containsExactly(
            json("{'value':{'EUR':40,'JPY':1000}}"),
            json("{'value':{'EUR':2}}"),
            json("{'value':{'JPY':200}}"));
    assertThat(SHOP.get("analytics/goals", "sort", "-value", "format", "csv").body().lines())
        .map(line -> line.substring(line.indexOf(',') + 1).replace("\"", ""))
        .containsExactly(
            "goal,visitors,conversions,conversion_rate,value (EUR),value (JPY)",
            "sale,3,3,,40,1000",
            "tip,1,1,,2,",
            "refund,1,1,,,200");
  }

  @Test
  void aCodeIsStoredInUpperCaseAndOutlastsTheLimitsOnDimensions() {
    var shop = new AnalyticsProject("UTC");
    ApiClient admin = TestServer.shared().admin();
    admin
        .put(
            shop.path("settings/tracking"),
            Map.of("allowed_dimensions", List.of("dimensions.plan")))
        .expect(200);
    for (String currency : List.of("eur", "EUR", "jpy")) {
      admin
          .post(
              shop.path("track"),
              Map.of(
                  "name",
                  "sale",
                  "values",
                  sale(10, 1),
                  "dimensions",
                  Map.of("currency", currency)))
          .expect(202);
    }

    assertThat(
            lines(
                shop.flush()
                    .agreed(
                        "event", "sale", "group_by", List.of(CURRENCY), "metrics", List.of(SUM))))
        .containsExactly("EUR 20", "JPY 10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Currency", "currency_code", "currencyCode"})
  void anotherNameForTheDimensionKeepsAmountsApartToo(String name) {
    var shop = new AnalyticsProject("UTC");
    for (String code : List.of("eur", "JPY")) {
      var sale = Map.of("name", "sale", "values", sale(10, 1), "dimensions", Map.of(name, code));
      TestServer.shared().admin().post(shop.path("track"), sale).expect(202);
    }

    assertThat(shop.flush().agreed("event", "sale", "metrics", List.of(SUM)).get("by_currency"))
        .containsExactly(json("{'EUR':10,'JPY':10}"));
  }

  @Test
  void aSessionCannotGiveItsCurrencyToItsAmounts() {
    assertThat(
            TestServer.shared()
                .admin()
                .patch(
                    SHOP.path("analytics/rules"), Map.of("session_dimensions", List.of(CURRENCY)))
                .expect(422)
                .text("title"))
        .contains("own currency");
  }

  private static Map<String, Double> sale(double revenue, double items) {
    return Map.of("revenue", revenue, "items", items);
  }

  static JsonNode json(String singleQuoted) {
    return Json.read(singleQuoted.replace('\'', '"'));
  }
}
