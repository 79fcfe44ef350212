package dev.stackroll.acceptance.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One visitor views /cart, two view /cart/, and four view /Cart/. */
@Tag("stores")
class GoalPagesTest {
  private final ApiClient admin = TestServer.shared().admin();
  private final ApiClient.TestProject shop = admin.createProject();

  @ParameterizedTest
  @CsvSource({
    "true, false, /cart/, 3",
    "false, false, /cart/, 2",
    "false, true, /CART/, 6",
    "true, true, /CA*/, 7"
  })
  void aGoalAndAnExportReadAPageByTheProjectsRules(
      boolean trims, boolean lowers, String page, int visitors) {
    var settings = Map.of("trim_trailing_slash", trims, "lowercase_paths", lowers);
    admin.put(shop.path("settings/tracking"), settings).expect(200);
    admin.post(shop.path("goals"), Map.of("name", "Cart", "page", page)).expect(201);
    List<String> paths = List.of("cart", "cart/", "cart/", "Cart/", "Cart/", "Cart/", "Cart/");
    for (int i = 0; i < paths.size(); i++) {
      String url = "https://shop.example/" + paths.get(i);
      var view = Map.of("name", "pageview", "visitor", "v" + i, "url", url);
      admin.as(shop.serverKey()).post("/api/v2/track", view).expect(202);
    }
    admin.flush();

    JsonNode report = admin.get(shop.path("analytics/goals")).json();
    assertThat(report.at("/rows/0/values/visitors").intValue()).isEqualTo(visitors);
    String filter = "page:" + page.replace("/", "\\/");
    assertThat(admin.get(shop.path("export"), "kind", "tracked", "filter", filter).body().lines())
        .hasSize(visitors);
    admin.get(shop.path("export"), "kind", "tracked", "filter", "page:(").expect(400);
  }
}
