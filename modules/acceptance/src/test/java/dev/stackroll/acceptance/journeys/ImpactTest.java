package dev.stackroll.acceptance.journeys;

import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackroll.acceptance.support.ApiClient;
import dev.stackroll.acceptance.support.ApiReply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A shop with a frequent harmless error, and a rare one that halves the checkout's conversion. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class ImpactTest {
  private static final String TIME = JourneyProject.DAY.toString();

  private final JourneyProject shop = JourneyProject.of(traffic());

  private static List<KnownEvent> traffic() {
    var random = new SplittableRandom(1);
    List<KnownEvent> deeds = new ArrayList<>();
    for (int visitor = 1; visitor <= 3_000; visitor++) {
      var home =
          new KnownEvent(
              visitor,
              0,
              JourneyProject.START.plusSeconds(10L * visitor),
              "pageview",
              "/",
              "site" + visitor % 2,
              "1.0",
              0);
      deeds.add(home);
      if (random.nextInt(3) == 0) {
        deeds.add(home.then(1, KnownEvent.ERROR, "Banner", 0));
      }
      if (visitor % 500 == 0) {
        deeds.add(home.then(2, KnownEvent.ERROR, "Oddity", 0));
      }
      if (random.nextBoolean()) {
        boolean failed = random.nextInt(10) == 0;
        deeds.add(home.then(100, "pageview", "/checkout", 0));
        if (failed) {
          deeds.add(home.then(110, KnownEvent.ERROR, "Payment", 0));
        }
        if (random.nextDouble() < (failed ? 0.3 : 0.6)) {
          deeds.add(home.then(200, "purchase", "/checkout", 0));
        }
      }
    }
    return deeds;
  }

  @Test
  void theFrequentErrorLeadsByTotalAndTheRareOneByImpact() {
    assertThat(
            shop.admin()
                .get(shop.project().path("stack-rollups"), "sort", "-total")
                .column("title"))
        .containsExactly("Banner", "Payment", "Oddity");
    JsonNode ranking = ranking("goal", "purchase").expect(200).json();
    assertThat(
            ranking
                .get("rows")
                .valueStream()
                .map(
                    row ->
                        row.get("title").asText() + " " + row.at("/conversion/verdict").asText()))
        .containsExactly("Payment harmful", "Banner no_clear_harm", "Oddity sample_too_small");
    assertThat(ranking.get("note").asText()).contains("correlation");
    assertThat(ranking.get("total_sessions").asInt()).isEqualTo(3_000);
    assertThat(
            ranking("goal", "purchase", "skip", "1", "limit", "1")
                .json()
                .get("rows")
                .findValuesAsText("title"))
        .containsExactly("Banner");
    assertThat(impact("Payment", "goal", "purchase").get("conversion"))
        .isEqualTo(ranking.at("/rows/0/conversion"));
  }

  @ParameterizedTest
  @CsvSource({"Payment,/checkout,site0", "Banner,/,site1"})
  void aStacksFiguresAreThoseOfItsSessionsAndOfTheOthersOnItsPage(
      String title, String page, String source) {
    Map<Boolean, List<List<KnownEvent>>> byMeeting =
        shop.inOrderBy(KnownEvent::session).stream()
            .filter(visit -> has(visit, page) && visit.get(0).source().equals(source))
            .collect(Collectors.partitioningBy(visit -> has(visit, title)));
    List<List<KnownEvent>> met = byMeeting.get(true);
    List<List<KnownEvent>> others = byMeeting.get(false);
    JsonNode impact = impact(title, "goal", "purchase", "filter", "source:" + source);

    assertThat(List.of("/sessions", "/visitors", "/pages/0/sessions", "/conversion/met/sessions"))
        .allMatch(path -> impact.at(path).asInt() == met.size());
    assertThat(impact.at("/pages/0/page").asText()).isEqualTo(page);
    assertThat(impact.get("ended_sessions").asLong())
        .isEqualTo(
            met.stream()
                .filter(visit -> page.equals("/") ? !has(visit, "/checkout") : !bought(visit))
                .count());
    assertThat(impact.at("/conversion/met/conversions").asLong()).isEqualTo(buyers(met));
    assertThat(impact.at("/conversion/others/sessions").asInt()).isEqualTo(others.size());
    double rate = buyers(others) / (double) others.size();
    assertThat(impact.at("/conversion/others/rate").asDouble()).isCloseTo(rate, within(1e-9));
    assertThat(impact.at("/conversion/shortfall").asDouble())
        .isCloseTo(rate * met.size() - (double) buyers(met), within(1e-6));
    assertThat(impact.at("/conversion/difference").asDouble())
        .isStrictlyBetween(
            impact.at("/conversion/interval/low").asDouble(),
            impact.at("/conversion/interval/high").asDouble());
  }

  @Test
  void aGoalIsAStoredOneOrAnEvent() {
    JsonNode withoutGoal = ranking().expect(200).json().get("rows");
    assertThat(withoutGoal.valueStream().map(row -> row.get("sessions").asInt()))
        .isNotEmpty()
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(withoutGoal).allMatch(row -> row.get("conversion").isNull());
    assertThat(impact("Payment").get("conversion").isNull()).isTrue();
    String id =
        shop.admin()
            .post(shop.project().path("goals"), Map.of("name", "Got there", "page", "/check*"))
            .expect(201)
            .text("id");
    for (JsonNode impact :
        List.of(
            impact("Payment"),
            impact("Payment", "goal", id),
            impact("Payment", "goal", "Got there"))) {
      assertThat(impact.at("/conversion/met/rate").asDouble()).isEqualTo(1);
      assertThat(impact.at("/conversion/shortfall").asDouble()).isZero();
    }
  }

  @Test
  void aStackThatNoSessionMetHasNoRates() {
    ApiClient.TestProject project = shop.admin().createProject();
    shop.admin().submit(project, Map.of("type", "log", "message", "Alone"));
    shop.admin().flush();
    String path =
        "stacks/" + shop.admin().get(project.path("stacks")).column("id").get(0) + "/impact";
    JsonNode impact = shop.admin().get(path, "goal", "purchase").expect(200).json();
    assertThat(
            Stream.of(
                    "/sessions",
                    "/events_without_session",
                    "/conversion/verdict",
                    "/conversion/interval/low")
                .map(field -> impact.at(field).asText()))
        .containsExactly("0", "1", "sample_too_small", "-1.0");
    assertThat(
            List.of(
                "/ended_rate",
                "/conversion/met/rate",
                "/conversion/others/rate",
                "/conversion/difference",
                "/conversion/shortfall"))
        .allMatch(field -> impact.at(field).isNull());
    shop.admin().withNewToken("read", shop.project()).get(path).problem(404, "not_found");
  }

  @Test
  void aFilterThatWouldCutSessionsApartIsRefused() {
    assertThat(ranking("goal", "purchase", "filter", "page:/").problem(400, "invalid_filter"))
        .contains("whole sessions");
  }

  @Test
  void aSessionIsOfTheReleaseThatItOpenedUnderOrElseOfAny() {
    JourneyProject small =
        JourneyProject.of(
            List.of(
                deed(1, "pageview", "web-1"),
                deed(1, KnownEvent.ERROR, "api-7"),
                deed(2, "pageview", "web-2"),
                deed(3, "pageview", null),
                deed(3, KnownEvent.ERROR, "api-7"),
                deed(4, "pageview", null)));
    assertThat(
            lines(
                small.ask(
                    "query",
                    Map.of(
                        "group_by",
                        "release",
                        "order_by",
                        "release",
                        "metrics",
                        "percent(sub(1,error_free_rate))"))))
        .extracting(line -> line.replaceAll("\\.\\d+$", ""))
        .containsExactly("api-7 50", "web-1 33", "web-2 0");
    assertThat(
            lines(
                small.ask(
                    "query",
                    Map.of(
                        "group_by",
                        "entry_release",
                        "order_by",
                        "entry_release",
                        "metrics",
                        List.of("sessions", "error_free_rate")))))
        .containsExactly("web-1 1 0", "web-2 1 1", "null 2 0.5");
  }

  @Test
  void sessionsWhoseErrorsHaveExpiredAreNotTakenForErrorFree() {
    JourneyProject small =
        JourneyProject.of(List.of(deed(1, "pageview", null), deed(1, KnownEvent.ERROR, null)));
    small.admin().retain(small.project(), "stacked_events", 1);
    Map.of(
            Map.of("metrics", "error_free_rate"), "null",
            Map.of("metrics", "sessions", "segments", "sessions without $stack.error"), "0")
        .forEach(
            (query, total) -> {
              JsonNode reply = small.post("query", query).expect(200).json();
              assertThat(reply.get("totals").valueStream().map(JsonNode::asText))
                  .containsExactly(total);
              assertThat(reply.at("/plan/complete").asBoolean()).isFalse();
            });
  }

  @Test
  void theRankingTakesSegmentsAndComesAsAFile() {
    assertThat(ranking("goal", "purchse").json().at("/plan/notices/0").asText())
        .contains("purchse");
    assertThat(
            ranking(
                    "goal",
                    "purchase",
                    "format",
                    "csv",
                    "segment",
                    "sessions without \"pageview\" where page:/checkout")
                .expect(200)
                .body()
                .lines()
                .skip(1))
        .noneMatch(line -> line.contains("Payment"))
        .anyMatch(line -> line.contains(",Banner,open,"));
    for (String words :
        List.of(
            "visitors with cart and purchase",
            "visitors with purchase where",
            "sessions with page:/")) {
      ranking("goal", "purchase", "segment", words).problem(400, "invalid_request");
    }
  }

  private static KnownEvent deed(int visitor, String name, String release) {
    return new KnownEvent(visitor, 0, JourneyProject.START, name, "/", "site", release, 0);
  }

  private ApiReply ranking(String... query) {
    return shop.admin().get(shop.project().path("analytics/impact?time=" + TIME), query);
  }

  private JsonNode impact(String title, String... query) {
    return shop.admin()
        .get("stacks/" + shop.stack(title) + "/impact?time=" + TIME, query)
        .expect(200)
        .json();
  }

  private static boolean has(List<KnownEvent> visit, String detail) {
    return visit.stream().anyMatch(deed -> deed.detail().equals(detail));
  }

  private static boolean bought(List<KnownEvent> visit) {
    return visit.stream().anyMatch(deed -> deed.is("purchase"));
  }

  private static long buyers(List<List<KnownEvent>> visits) {
    return visits.stream().filter(ImpactTest::bought).count();
  }
}
