package dev.stackroll.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.body.BodyLimits;
import dev.stackroll.protocol.body.Submission;
import dev.stackroll.protocol.exceptionless.EventReader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DayGeneratorTest {
  /** Just after midnight, when today holds next to nothing. */
  private static final Instant NOW = Instant.parse("2026-04-12T00:01:00Z");

  private static final DayGenerator TIMELINE =
      new DayGenerator(DemoShop.read(), ShopService.all(), Demo.SESSIONS_PER_DAY, NOW);

  /** By days ago. */
  private static final List<DemoDay> DAYS =
      IntStream.range(0, DayGenerator.DAYS).mapToObj(TIMELINE::day).toList();

  @Test
  void theSameTimeGivesTheSameEvents() {
    assertThat(
            new DayGenerator(DemoShop.read(), ShopService.all(), Demo.SESSIONS_PER_DAY, NOW).day(3))
        .isEqualTo(DAYS.get(3));
  }

  @Test
  void someAreVisitingNowAndNobodyInTheFuture() {
    List<Instant> dates =
        DAYS.stream().flatMap(day -> day.tracked().stream()).map(DayGeneratorTest::date).toList();

    assertThat(Collections.max(dates)).isBeforeOrEqualTo(NOW);
    assertThat(dates.stream().filter(NOW.minusSeconds(300)::isBefore).count()).isGreaterThan(5);
    assertThat(occurrences(2).map(each -> date(each.event()))).noneMatch(NOW::isBefore);
  }

  @Test
  void eachFaultIsAStackOfItsOwnAndAMonthHasAtLeastSixty() {
    List<ObjectNode> oneOfEach =
        List.copyOf(
            occurrences(30)
                .collect(
                    toMap(
                        DemoDay.Occurrence::fault, DemoDay.Occurrence::event, (one, other) -> one))
                .values());
    Set<String> signatures = new HashSet<>();

    new EventReader(BodyLimits.DEFAULT)
        .read(
            new Submission(Json.bytes(oneOfEach), null, UTF_8, NOW, ZoneOffset.UTC, null, null),
            (stacked, index) -> {
              assertThat(stacked.event().notes()).as(stacked.title()).isEmpty();
              signatures.add(stacked.signature().hash());
            });

    assertThat(signatures).hasSameSizeAs(oneOfEach).hasSizeGreaterThanOrEqualTo(60);
  }

  @Test
  void theFunnelNarrowsAndAboutOneSessionInTwentyMeetsAnError() {
    double sessions = sessionsWith(event -> true).size();
    Set<String> struck =
        occurrences(30)
            .filter(each -> each.fault().error() != null && each.fault().page() != null)
            .map(DayGeneratorTest::sessionOf)
            .collect(toSet());

    assertThat(
            sessionsWith(event -> event.get("url").asText().contains("/products/")).size()
                / sessions)
        .isBetween(0.5, 0.8);
    assertThat(sessionsWith(named("add_to_cart")).size() / sessions).isBetween(0.1, 0.2);
    assertThat(
            sessionsWith(event -> event.get("url").asText().endsWith("/checkout")).size()
                / sessions)
        .isBetween(0.05, 0.1);
    assertThat(sessionsWith(named("purchase")).size() / sessions).isBetween(0.025, 0.05);
    assertThat(struck.size() / sessions).isBetween(0.035, 0.065);
  }

  @Test
  void theCheckoutFaultOfTheLastReleaseCostsPurchases() {
    Set<String> struck =
        occurrences(30)
            .filter(each -> each.fault().drivesAway() > 0.5)
            .map(DayGeneratorTest::sessionOf)
            .collect(toSet());
    Set<String> spared =
        Sets.difference(
            sessionsWith(event -> event.get("url").asText().endsWith("/checkout")), struck);
    Set<String> bought = sessionsWith(named("purchase"));

    assertThat(struck).hasSizeGreaterThan(50);
    assertThat(Sets.intersection(struck, bought).size()).isLessThan(struck.size() / 4);
    assertThat(Sets.intersection(spared, bought).size()).isGreaterThan(spared.size() / 2);
  }

  private static Stream<DemoDay.Occurrence> occurrences(int days) {
    return DAYS.stream().limit(days).flatMap(day -> day.occurrences().stream());
  }

  private static Predicate<ObjectNode> named(String name) {
    return event -> event.get("name").asText().equals(name);
  }

  /**
   * Of the last 30 days. An address and a day name a session, but for the few that cross midnight.
   */
  private static Set<String> sessionsWith(Predicate<ObjectNode> wanted) {
    return DAYS.stream()
        .limit(30)
        .flatMap(day -> day.tracked().stream())
        .filter(wanted)
        .map(event -> event.get("ip").asText() + dayOf(event))
        .collect(toSet());
  }

  private static String sessionOf(DemoDay.Occurrence occurrence) {
    return occurrence.event().at("/data/@request/client_ip_address").asText()
        + dayOf(occurrence.event());
  }

  private static LocalDate dayOf(ObjectNode event) {
    return LocalDate.ofInstant(date(event), ZoneOffset.UTC);
  }

  private static Instant date(ObjectNode event) {
    return Instant.parse(event.get("date").asText());
  }
}
