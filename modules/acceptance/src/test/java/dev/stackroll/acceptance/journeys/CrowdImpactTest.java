package dev.stackroll.acceptance.journeys;

import static io.vertx.core.http.HttpMethod.POST;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.DirectStoreAccess;
import dev.stackroll.acceptance.support.TestServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Compares error impact with naive answers, where most visitors meet no error. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class CrowdImpactTest extends Crowd {
  @Test
  void theRankingEqualsTheOracle() {
    check(shop, purchase.test(), deed -> true, "goal", "purchase");
    check(shop, view.test(), deed -> true, "goal", "pageview");
  }

  @Test
  void theRankingTakesAFilterAndSegments() {
    check(
        shop,
        purchase.test(),
        segment(KnownEvent::session, cart.where("", deed -> deed.size() == 3))
            .negate()
            .and(deed -> !deed.source().equals("site1")),
        "goal",
        "purchase",
        "filter",
        "NOT source:site1",
        "segment",
        "sessions without cart where dimensions.size:3");
  }

  @Test
  void sessionsWithNoViewCountAndSoDoViewsThatArrivedFarApart() {
    JourneyProject quiet = JourneyProject.of(quietShop());
    check(quiet, purchase.test(), deed -> true, "goal", "purchase");

    try (var stores = new DirectStoreAccess(TestServer.shared())) {
      JsonNode views =
          stores
              .call(
                  POST,
                  "/$-hits/_search",
                  """
                  {'query': {'bool': {'filter': [{'term': {'project_id': '%s'}},
                    {'term': {'hit.dimensions.page': '/twice'}},
                    {'term': {'hit.dimensions.source': 'long'}}]}}}"""
                      .formatted(quiet.project().id()))
              .at("/hits/hits");
      long first = views.at("/0/_source/hit/position").asLong();
      stores.call(
          POST,
          "/%s/_update/%s?refresh=true"
              .formatted(views.at("/1/_index").asText(), views.at("/1/_id").asText()),
          "{'doc': {'hit': {'position': %d}}}".formatted(first + (1 << 20)));
    }
    check(quiet, purchase.test(), deed -> true, "goal", "purchase");
  }

  /** One session views a page twice, and a robot makes the views too many to put in order. */
  private static List<KnownEvent> quietShop() {
    List<KnownEvent> deeds = new ArrayList<>(Collections.nCopies(11_000, opening(0, "pageview")));
    var twice = new KnownEvent(1, 0, JourneyProject.START, "pageview", "/twice", "long", "1.0", 0);
    deeds.addAll(List.of(twice, twice, twice.then(1, "pageview", "/", 0)));
    deeds.add(twice.then(2, "purchase", "/", 0));
    for (int visitor = 2; visitor < 60; visitor++) {
      KnownEvent first = opening(visitor, visitor % 2 == 0 ? "pageview" : "cart");
      deeds.add(first);
      if (visitor % 3 == 0) {
        deeds.add(first.then(10, "pageview", "/twice", 0));
      }
      if (visitor % 5 == 0) {
        deeds.add(first.then(visitor / 2, KnownEvent.ERROR, "Timeout", 0));
      }
      if (visitor % 7 == 0) {
        deeds.add(first.then(200, "purchase", "/", 0));
      }
    }
    return deeds;
  }

  private static KnownEvent opening(int visitor, String name) {
    return new KnownEvent(visitor, 0, JourneyProject.START, name, "/", "site", "1.0", 0);
  }

  private static void check(
      JourneyProject site,
      Predicate<KnownEvent> goal,
      Predicate<KnownEvent> kept,
      String... query) {
    List<List<KnownEvent>> visits =
        site.inOrderBy(KnownEvent::session).stream()
            .filter(visit -> kept.test(visit.get(0)))
            .toList();
    JsonNode reply =
        site.admin()
            .get(site.project().path("analytics/impact?time=" + JourneyProject.DAY), query)
            .expect(200)
            .json();

    assertThat(reply.get("total_sessions").asInt()).isEqualTo(visits.size());
    assertThat(reply.get("rows"))
        .isNotEmpty()
        .allSatisfy(row -> new OracleImpact(visits, row.get("title").asText(), goal).check(row));
  }
}
