package dev.stackroll.acceptance.journeys;

import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.stackroll.model.Json;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Funnels, segments and error metrics against naive answers, on more visitors and events than any
 * one reply of the engine holds.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class CrowdTest {
  private static final int VISITORS = 12_000;
  private static final int EVENTS_OF_THE_ROBOT = 51_000;
  private static final List<String> NAMES =
      List.of(
          "pageview",
          "pageview",
          "pageview",
          "pageview",
          "cart",
          "cart",
          "purchase",
          KnownEvent.ERROR);

  private final JourneyProject shop = JourneyProject.of(crowd());
  private final EventMatcher view = EventMatcher.of("pageview");
  private final EventMatcher cart = EventMatcher.of("cart");
  private final EventMatcher purchase = EventMatcher.of("purchase");
  private final EventMatcher timeout =
      new EventMatcher(
          Map.of("stack", shop.stack("Timeout")),
          deed -> deed.isError() && deed.detail().equals("Timeout"));

  private static List<KnownEvent> crowd() {
    var random = new SplittableRandom(1);
    List<KnownEvent> deeds = new ArrayList<>();
    for (int visitor = 1; visitor <= VISITORS; visitor++) {
      for (int visit = 0; visit < 3 && (visit == 0 || random.nextInt(3) == 0); visit++) {
        var deed =
            new KnownEvent(
                visitor,
                visit,
                JourneyProject.START.plusSeconds(4L * 3600 * visit + random.nextInt(3600)),
                "pageview",
                "/" + random.nextInt(3),
                "site" + random.nextInt(4),
                "1." + random.nextInt(2),
                0);
        deeds.add(deed);
        for (int more = random.nextInt(8); more > 0; more--) {
          String name = NAMES.get(random.nextInt(NAMES.size()));
          deed =
              deed.then(
                  60 * random.nextInt(3),
                  name,
                  name.equals(KnownEvent.ERROR)
                      ? (random.nextBoolean() ? "Timeout" : "Overflow")
                      : "/" + random.nextInt(3),
                  random.nextInt(20));
          deeds.add(deed);
        }
      }
    }
    var robot = new KnownEvent(0, 0, JourneyProject.START, "pageview", "/0", "site0", "1.0", 0);
    deeds.add(robot.then(0, "purchase", "/0", 0));
    deeds.addAll(Collections.nCopies(EVENTS_OF_THE_ROBOT, robot));
    deeds.add(robot.then(0, "cart", "/0", 19));
    return deeds;
  }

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

    assertThat(
            Maps.transformValues(
                Maps.uniqueIndex(
                    shop.ask("funnel", query).get("rows"),
                    row -> row.at("/dimensions/stack").asText()),
                CrowdTest::visitors))
        .hasSize(2)
        .isEqualTo(expected);
  }

  @Test
  void segmentsEqualTheOracle() {
    EventMatcher large = cart.where("dimensions.size:>15", deed -> deed.size() > 15);
    check(List.of(view.json()), deed -> true);
    check(List.of(purchase.with("scope", "visitors")), segment(KnownEvent::visitor, purchase));
    check(List.of(purchase.with("exclude", true)), segment(KnownEvent::visitor, purchase).negate());
    check(
        List.of(
            timeout.with("scope", "sessions"), "not visitors with cart where dimensions.size:>15"),
        segment(KnownEvent::session, timeout).and(segment(KnownEvent::visitor, large).negate()));
  }

  @Test
  void anExitSegmentKeepsTheSessionsThatEndedOnAPage() {
    Set<Object> ended =
        shop.inOrderBy(KnownEvent::session).stream()
            .map(visit -> Streams.findLast(visit.stream().filter(view.test())).orElseThrow())
            .filter(last -> last.detail().equals("/1") && !last.source().equals("site2"))
            .map(KnownEvent::session)
            .collect(Collectors.toSet());
    String exit = " $exit where page:/1 NOT source:site2";

    assertThat(ended).hasSizeGreaterThan(1_000);
    check(List.of("sessions with" + exit), deed -> ended.contains(deed.session()));
    check(List.of("sessions without" + exit), deed -> !ended.contains(deed.session()));
    for (String segment : List.of("visitors with $exit", "sessions with $exit where release:1")) {
      assertThat(shop.post("query", Map.of("segments", segment)).problem(400, "invalid_request"))
          .contains("Only sessions have an exit");
    }
  }

  @Test
  void aReportTakesSegments() {
    JsonNode summary =
        shop.admin()
            .get(
                shop.project().path("analytics/summary"),
                "time",
                JourneyProject.DAY.toString(),
                "segment",
                "sessions with cart",
                "segment",
                "sessions without purchase")
            .expect(200)
            .json();
    assertThat(summary.at("/totals/sessions").asLong())
        .isEqualTo(
            distinct(
                shop.deeds(),
                segment(KnownEvent::session, cart)
                    .and(segment(KnownEvent::session, purchase).negate()),
                KnownEvent::session));
  }

  private void check(List<Object> segments, Predicate<KnownEvent> kept) {
    JsonNode reply =
        shop.ask(
            "query",
            Map.of(
                "segments",
                segments,
                "group_by",
                "source",
                "order_by",
                "source",
                "metrics",
                List.of(
                    "pageviews",
                    "sessions",
                    "exits",
                    "sum:size@cart",
                    "count_between(size@cart,0,5)",
                    "visitors:purchase",
                    "sessions_with_errors")));
    assertThat(lines(reply))
        .as("%s", segments)
        .isEqualTo(
            rows(
                kept,
                KnownEvent::source,
                deeds ->
                    List.of(
                        deeds.stream().filter(view.test()).count(),
                        distinct(deeds, view.test(), KnownEvent::session),
                        distinct(deeds, view.test(), KnownEvent::session),
                        deeds.stream().filter(cart.test()).mapToLong(KnownEvent::size).sum(),
                        deeds.stream().filter(cart.test()).filter(deed -> deed.size() < 5).count(),
                        distinct(deeds, purchase.test(), KnownEvent::visitor),
                        distinct(deeds, KnownEvent::isError, KnownEvent::session))));
    assertThat(reply.at("/totals/sessions").asLong())
        .isEqualTo(distinct(shop.deeds(), kept, KnownEvent::session));
  }

  @Test
  void errorFreeRatesEqualTheOracle() {
    Map.<String, Function<KnownEvent, String>>of(
            "source", KnownEvent::source, "release", KnownEvent::release)
        .forEach(
            (dimension, value) ->
                Map.<String, Predicate<KnownEvent>>of(
                        "",
                        KnownEvent::isError,
                        "stack:" + timeout.json().get("stack"),
                        timeout.test())
                    .forEach(
                        (filter, counts) ->
                            assertThat(
                                    lines(
                                        shop.ask(
                                            "query",
                                            Map.of(
                                                "group_by",
                                                dimension,
                                                "order_by",
                                                dimension,
                                                "filter",
                                                filter,
                                                "metrics",
                                                List.of(
                                                    "sessions_with_errors", "error_free_rate")))))
                                .isEqualTo(
                                    rows(
                                        deed -> true,
                                        value,
                                        deeds -> {
                                          long all =
                                              distinct(deeds, deed -> true, KnownEvent::session);
                                          long met = distinct(deeds, counts, KnownEvent::session);
                                          return List.of(met, (all - met) / (double) all);
                                        }))));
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

  private static List<Long> visitors(JsonNode withSteps) {
    return withSteps.get("steps").valueStream().map(step -> step.get("visitors").asLong()).toList();
  }

  private Predicate<KnownEvent> segment(Function<KnownEvent, Object> scope, EventMatcher choice) {
    Set<Object> members =
        shop.deeds().stream().filter(choice.test()).map(scope).collect(Collectors.toSet());
    return deed -> members.contains(scope.apply(deed));
  }

  private List<String> rows(
      Predicate<KnownEvent> kept,
      Function<KnownEvent, String> group,
      Function<List<KnownEvent>, List<Object>> figures) {
    return shop.deeds().stream()
        .filter(kept)
        .collect(Collectors.groupingBy(group, TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(row -> row.getKey() + " " + Joiner.on(' ').join(figures.apply(row.getValue())))
        .toList();
  }

  private static long distinct(
      List<KnownEvent> deeds, Predicate<KnownEvent> kept, Function<KnownEvent, Object> key) {
    return deeds.stream().filter(kept).map(key).distinct().count();
  }
}
