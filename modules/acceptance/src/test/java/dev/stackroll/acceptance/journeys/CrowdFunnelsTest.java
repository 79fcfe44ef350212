package dev.stackroll.acceptance.journeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.stackroll.model.Json;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares funnels with naive answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class CrowdFunnelsTest extends Crowd {
  @ParameterizedTest
  @NullSource
  @ValueSource(ints = {2, 300})
  void funnelsEqualTheOracle(Integer window) {
    EventMatcher large = cart.where("dimensions.size:>=10", deed -> deed.size() >= 10);
    EventMatcher early =
        view.where(
            "page:/0 OR $hour_of_day:04",
            deed ->
                deed.detail().equals("/0") || deed.time().atZone(ZoneOffset.UTC).getHour() == 4);
    for (List<EventMatcher> steps :
        List.of(
            List.of(view, cart, purchase),
            List.of(view, purchase, cart),
            List.of(view, timeout, view),
            List.of(early, large, purchase),
            List.of(cart, timeout, view, view))) {
      assertThat(visitors(shop.ask("funnel", funnel(steps, window))))
          .as("%s", steps)
          .isEqualTo(
              OracleFunnelAttempt.reached(
                  OracleFunnelAttempt.furthest(shop, steps, window, deed -> true), steps.size()));
    }
  }

  @Test
  void aFunnelTakesAFilterSegmentsAndABreakdown() {
    List<EventMatcher> steps = List.of(view, cart, purchase);
    Map<String, Object> query = funnel(steps, 300);
    query.putAll(
        Map.of(
            "filter",
            "NOT source:site1",
            "breakdown",
            "source",
            "segments",
            List.of("sessions without stack:" + timeout.json().get("stack"))));
    List<OracleFunnelAttempt> attempts =
        OracleFunnelAttempt.furthest(
            shop,
            steps,
            300,
            segment(KnownEvent::session, timeout)
                .negate()
                .and(deed -> !deed.source().equals("site1")));
    JsonNode reply = shop.ask("funnel", query);

    assertThat(visitors(reply)).isEqualTo(OracleFunnelAttempt.reached(attempts, 3));
    assertThat(reply.get("rows"))
        .hasSize(3)
        .allSatisfy(
            row ->
                assertThat(visitors(row))
                    .isEqualTo(
                        OracleFunnelAttempt.reached(
                            attempts.stream()
                                .filter(
                                    each ->
                                        each.start()
                                            .source()
                                            .equals(row.at("/dimensions/source").asText()))
                                .toList(),
                            3)));
    List<Long> all = visitors(reply);
    assertThat(reply.at("/steps/2/rate_from_first").asDouble())
        .isEqualTo(all.get(2) / (double) all.get(0));
    assertThat(reply.at("/steps/2/rate_from_previous").asDouble())
        .isEqualTo(all.get(2) / (double) all.get(1));
    assertThat(reply.at("/steps/2/drop_off").asLong()).isEqualTo(all.get(1) - all.get(2));
  }

  /** Few visitors buy, so Elasticsearch counts the others by the value of their latest view. */
  @ParameterizedTest
  @NullSource
  @ValueSource(ints = 300)
  void aBreakdownByTheFirstStepsDimensionEqualsTheOracle(Integer window) {
    List<EventMatcher> steps = List.of(view, purchase, cart);
    List<OracleFunnelAttempt> all = OracleFunnelAttempt.furthest(shop, steps, window, deed -> true);
    Map.<String, Function<KnownEvent, String>>of(
            "page", KnownEvent::detail,
            "dimensions.size", deed -> Integer.toString(deed.size()),
            "utm_source", deed -> "null")
        .forEach(
            (dimension, value) -> {
              Map<String, Object> query = funnel(steps, window);
              query.put("breakdown", dimension);
              assertThat(visitorsBy(dimension, shop.ask("funnel", query)))
                  .isEqualTo(
                      Maps.transformValues(
                          all.stream()
                              .collect(Collectors.groupingBy(each -> value.apply(each.start()))),
                          attempts -> OracleFunnelAttempt.reached(attempts, 3)));
            });
  }

  @Test
  void aBreakdownByALaterStepsDimensionEqualsTheOracle() {
    var error = new EventMatcher(Map.of("event", "$stack.error"), KnownEvent::isError);
    List<EventMatcher> steps = List.of(view, error, purchase);
    Map<String, Object> query = funnel(steps, 300);
    query.put("breakdown", "stack");
    List<OracleFunnelAttempt> all = OracleFunnelAttempt.furthest(shop, steps, 300, deed -> true);
    Map<String, List<Long>> expected = new HashMap<>();
    all.stream()
        .filter(attempt -> attempt.steps() > 1)
        .collect(Collectors.groupingBy(attempt -> attempt.taken().get(1).detail()))
        .forEach(
            (title, attempts) -> {
              List<Long> reached = OracleFunnelAttempt.reached(attempts, 3);
              expected.put(
                  shop.stack(title), List.of((long) all.size(), reached.get(1), reached.get(2)));
            });

    assertThat(visitorsBy("stack", shop.ask("funnel", query))).hasSize(2).isEqualTo(expected);
  }

  @Test
  void aFunnelStopsWhenItsCallerLeaves() {
    Map<String, Object> query = funnel(List.of(view, cart), null);
    query.put("time", JourneyProject.DAY.toString());
    String before = abandoned();
    HttpClient client =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    HttpRequest request =
        shop.admin()
            .request(shop.project().path("analytics/funnel"))
            .timeout(Duration.ofMillis(50))
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(query)))
            .build();
    await()
        .ignoreExceptions()
        .until(
            () ->
                !abandoned().equals(before)
                    || client.send(request, HttpResponse.BodyHandlers.discarding()) == null);
    assertThat(visitors(shop.ask("funnel", query)).get(0)).isEqualTo(VISITORS + 1);
  }

  private String abandoned() {
    return shop.admin()
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("stackroll_queries_abandoned_total"))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aFaultyFunnelOrSegmentIsRefusedByItsCause() {
    Object steps = List.of(Map.of("filter", "page:/"), Map.of("filter", "page:>"));
    assertThat(shop.post("funnel", Map.of("steps", steps)).problem(400, "invalid_filter"))
        .startsWith("In the filter 'page:>': ");
    assertThat(shop.post("funnel", funnel(List.of(view), null)).problem(400, "invalid_request"))
        .contains("2 to 64 steps");
    assertThat(
            shop.post("funnel", funnel(Collections.nCopies(65, view), null))
                .problem(400, "invalid_request"))
        .contains("2 to 64 steps");
    assertThat(shop.post("funnel", funnel(List.of(view, cart), 0)).problem(422, "unprocessable"))
        .contains("window_minutes");
    assertThat(
            shop.post("query", Map.of("segments", List.of(Map.of("scope", "people"))))
                .problem(422, "unprocessable"))
        .contains("scope");
    assertThat(shop.post("query", Map.of("segments", "buyers")).problem(400, "invalid_request"))
        .contains("cannot be read");
    assertThat(
            shop.post("query", Map.of("segments", purchase.json(), "source", "rollups"))
                .problem(400, "invalid_request"))
        .contains("Only raw events");
  }

  @Test
  void aFunnelCanHave64Steps() {
    assertThat(visitors(shop.ask("funnel", funnel(Collections.nCopies(64, view), null))))
        .endsWith(1L, 1L)
        .hasSize(64);
  }

  private static Map<String, Object> funnel(List<EventMatcher> steps, Integer window) {
    Map<String, Object> query =
        new HashMap<>(Map.of("steps", Lists.transform(steps, EventMatcher::json)));
    query.compute("window_minutes", (key, none) -> window);
    return query;
  }

  private static Map<String, List<Long>> visitorsBy(String dimension, JsonNode reply) {
    return Maps.transformValues(
        Maps.uniqueIndex(reply.get("rows"), row -> row.get("dimensions").get(dimension).asText()),
        CrowdFunnelsTest::visitors);
  }

  private static List<Long> visitors(JsonNode withSteps) {
    return withSteps.get("steps").valueStream().map(step -> step.get("visitors").asLong()).toList();
  }
}
