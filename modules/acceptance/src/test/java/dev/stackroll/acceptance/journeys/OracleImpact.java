package dev.stackroll.acceptance.journeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The naive figures of one error, as the guide to error impact defines them.
 *
 * @param visits each has its events in order
 */
record OracleImpact(Collection<List<KnownEvent>> visits, String title, Predicate<KnownEvent> goal) {
  private static final String NO_PAGE = "null";

  void check(JsonNode row) {
    List<List<KnownEvent>> met = visits.stream().filter(this::hasError).toList();
    Multiset<String> pages = HashMultiset.create(met.stream().map(this::pageOfError).toList());
    Map<String, Integer> shownPages = new HashMap<>();
    row.get("pages")
        .forEach(page -> shownPages.put(page.get("page").asText(), page.get("sessions").asInt()));

    assertThat(row.get("sessions").asInt()).isEqualTo(met.size());
    assertThat(row.get("visitors").asLong())
        .isEqualTo(met.stream().map(visit -> visit.get(0).visitor()).distinct().count());
    assertThat(row.get("ended_sessions").asLong())
        .isEqualTo(met.stream().filter(this::endedSoon).count());
    assertThat(shownPages)
        .hasSameSizeAs(pages.elementSet())
        .allSatisfy((page, sessions) -> assertThat(sessions).isEqualTo(pages.count(page)));
    assertThat(row.at("/conversion/met/conversions").asLong()).isEqualTo(conversions(met));
    checkOthers(row.at("/conversion/others"), pages);
  }

  /** Each of the other sessions is divided among the error's pages by its views of them. */
  private void checkOthers(JsonNode shown, Multiset<String> pages) {
    List<List<KnownEvent>> others = new ArrayList<>();
    Map<String, Double> all = new HashMap<>();
    Map<String, Double> converted = new HashMap<>();
    for (List<KnownEvent> visit : visits) {
      List<String> views = viewsIn(visit).stream().filter(pages::contains).toList();
      if (!hasError(visit) && !views.isEmpty()) {
        others.add(visit);
        double conversion = visit.stream().anyMatch(goal) ? 1 : 0;
        views.forEach(page -> all.merge(page, 1.0 / views.size(), Double::sum));
        views.forEach(page -> converted.merge(page, conversion / views.size(), Double::sum));
      }
    }
    double expected = pages.stream().mapToDouble(page -> converted.get(page) / all.get(page)).sum();

    assertThat(shown.get("sessions").asInt()).isEqualTo(others.size());
    assertThat(shown.get("conversions").asLong()).isEqualTo(conversions(others));
    assertThat(shown.get("rate").asDouble()).isCloseTo(expected / pages.size(), within(1e-9));
  }

  private static List<String> viewsIn(List<KnownEvent> visit) {
    List<String> pages =
        visit.stream().filter(deed -> deed.is("pageview")).map(KnownEvent::detail).toList();
    return pages.isEmpty() ? List.of(NO_PAGE) : pages;
  }

  private String pageOfError(List<KnownEvent> visit) {
    return Streams.findLast(
            visit.stream().takeWhile(deed -> !isError(deed)).filter(deed -> deed.is("pageview")))
        .map(KnownEvent::detail)
        .orElse(viewsIn(visit).get(0));
  }

  private boolean endedSoon(List<KnownEvent> visit) {
    KnownEvent last = Streams.findLast(visit.stream().filter(this::isError)).orElseThrow();
    return visit.stream()
        .noneMatch(deed -> !deed.isError() && deed.time().isAfter(last.time().plusSeconds(60)));
  }

  private long conversions(List<List<KnownEvent>> some) {
    return some.stream().filter(visit -> visit.stream().anyMatch(goal)).count();
  }

  private boolean hasError(List<KnownEvent> visit) {
    return visit.stream().anyMatch(this::isError);
  }

  private boolean isError(KnownEvent deed) {
    return deed.isError() && deed.detail().equals(title);
  }
}
