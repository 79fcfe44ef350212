package dev.stackroll.acceptance.journeys;

import static dev.stackroll.acceptance.support.ApiReply.lines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Compares segments and error-free rates with naive answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("stores")
class CrowdSegmentsTest extends Crowd {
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
