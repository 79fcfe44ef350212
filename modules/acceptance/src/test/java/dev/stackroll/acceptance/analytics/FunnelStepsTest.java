package dev.stackroll.acceptance.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Ten visitors land, six of them view the cart, and three of those buy. Two choose the plan "pro",
 * and the first of them goes on to buy "basic" too.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class FunnelStepsTest {
  private static final Map<String, String> LANDING = Map.of("filter", "page:/");
  private static final Map<String, String> PURCHASE = Map.of("event", "purchase");

  private final ApiClient admin = TestServer.shared().admin();
  private final AnalyticsProject shop = new AnalyticsProject("UTC");

  @BeforeAll
  void visit() {
    Instant noon = AnalyticsProject.at(AnalyticsProject.daysAgo(2), "12:00");
    for (int visitor = 0; visitor < 10; visitor++) {
      shop.view("v" + visitor, noon, "page", "/", "source", visitor % 2 == 0 ? "Google" : "Bing");
      if (visitor < 6) {
        shop.view("v" + visitor, noon.plusSeconds(60), "page", "/cart");
      }
    }
    buy("v0", noon.plusSeconds(120), "pro");
    buy("v1", noon.plusSeconds(120), "pro");
    buy("v2", noon.plusSeconds(120), "basic");
    buy("v0", noon.plusSeconds(180), "basic");
    shop.flush();
    admin.post(shop.path("goals"), Map.of("name", "Saw the cart", "page", "/cart/")).expect(201);
    admin.post(shop.path("goals"), Map.of("name", "purchase", "page", "/cart")).expect(201);
  }

  private void buy(String visitor, Instant time, String plan) {
    shop.event("purchase", visitor, time, Map.of(), "dimensions.plan", plan, "release", "2.0");
  }

  @Test
  void aStepCountsWhatAGoalOfThatPageOrNameCounts() {
    assertThat(shop.get("analytics/goals").json().at("/rows/0/values/visitors").asInt())
        .isEqualTo(6);
    for (Map<String, String> cart :
        List.of(
            Map.of("filter", "page:/cart/"),
            Map.of("filter", "page:\"/cart/\""),
            Map.of("event", "Saw the cart"))) {
      assertThat(visitors(funnel(Map.of(), LANDING, cart))).as("%s", cart).containsExactly(10, 6);
    }
    var ofGoogle = Map.of("event", "Saw the cart", "filter", "source:Google");
    assertThat(visitors(funnel(Map.of(), LANDING, ofGoogle))).containsExactly(10, 3);
    assertThat(
            shop.query("segments", "visitors with \"Saw the cart\"").at("/totals/visitors").asInt())
        .isEqualTo(6);
  }

  @Test
  void anEventComesBeforeAGoalOfItsName() {
    assertThat(visitors(funnel(Map.of(), LANDING, PURCHASE))).containsExactly(10, 3);
    assertThat(shop.query("event", "purchase").at("/totals/visitors").asInt()).isEqualTo(3);
  }

  @Test
  void aLaterStepsDimensionDividesOnlyFromThatStep() {
    assertThat(rows("dimensions.plan")).containsExactly("pro [10, 2] 0.2", "basic [10, 1] 0.1");
    assertThat(rows("release")).containsExactly("2.0 [10, 3] 0.3");
    assertThat(rows("source")).containsExactly("Bing [5, 1] 0.2", "Google [5, 2] 0.4");
    assertThat(rows("dimensions.absent")).containsExactly("null [10, 3] 0.3");
  }

  @Test
  void theFilterNarrowsOnlyTheStepsThatHaveItsDimensions() {
    Map.of(
            "dimensions.plan:pro", List.of(10, 2),
            "dimensions.plan:pro source:Google", List.of(5, 1),
            "NOT dimensions.plan:pro", List.of(10, 2),
            "release:2.0", List.of(10, 3),
            "page:/", List.of(10, 3),
            "dimensions.absent:x", List.of(0, 0))
        .forEach(
            (filter, expected) ->
                assertThat(visitors(funnel(Map.of("filter", filter), LANDING, PURCHASE)))
                    .as(filter)
                    .isEqualTo(expected));
  }

  @Test
  void aRateOfNobodyIsNull() {
    JsonNode steps = funnel(Map.of(), LANDING, Map.of("event", "refund"), PURCHASE).get("steps");
    assertThat(steps.findValuesAsText("rate_from_first")).containsExactly("1", "0", "0");
    assertThat(steps.findValuesAsText("rate_from_previous")).containsExactly("1", "0", "null");
  }

  private List<String> rows(String breakdown) {
    return funnel(Map.of("breakdown", breakdown), LANDING, PURCHASE)
        .get("rows")
        .valueStream()
        .map(
            row ->
                "%s %s %s"
                    .formatted(
                        row.get("dimensions").get(breakdown).asText(),
                        visitors(row),
                        row.at("/steps/1/rate_from_first")))
        .toList();
  }

  private JsonNode funnel(Map<String, String> fields, Object... steps) {
    Map<String, Object> query = new HashMap<>(fields);
    query.put("steps", List.of(steps));
    return admin.post(shop.path("analytics/funnel"), query).expect(200).json();
  }

  private static List<Integer> visitors(JsonNode withSteps) {
    return withSteps.get("steps").findValues("visitors").stream().map(JsonNode::asInt).toList();
  }
}
