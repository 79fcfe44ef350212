package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static dev.stackroll.acceptance.searching.OracleFilter.is;
import static dev.stackroll.acceptance.searching.SearchOracle.EVENT_SORTS;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.acceptance.support.ApiReply;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class EventListTest extends AgainstOracle {
  @Test
  void byDefaultTheTenLatestEventsComeFirst() {
    assertThat(world.get("events").column("id"))
        .isEqualTo(oracle.eventIds(NONE, OracleTimeRange.ALL, "-date").subList(0, 10));
  }

  @Test
  void everySortPagesToTheEndAndBack() {
    EVENT_SORTS.forEach(sort -> checkPages(is("level", "error"), OracleTimeRange.ALL, sort));
  }

  @Test
  void generatedFiltersPageToTheEndAndBack() {
    for (int i = 0; i < 6 * SeededChoices.ROUNDS; i++) {
      checkPages(
          filters.mixed(2), OracleTimeRange.random(world.events(), dice), EVENT_SORTS.get(i % 6));
    }
  }

  @Test
  void generatedFiltersGiveTheRightFirstPageAndCount() {
    for (int i = 0; i < 36 * SeededChoices.ROUNDS; i++) {
      OracleFilter filter = filters.mixed(dice.below(4));
      OracleTimeRange time = anyTime();
      String sort = EVENT_SORTS.get(i % 6);
      PageChecker<String> paging =
          PageChecker.ofIds(world.api(), oracle.eventIds(filter, time, sort));
      cases.check(
          () -> paging.assertFirstPage(list("events", filter, time, sort, 40), 40),
          filter.text(),
          time.text(),
          sort);
    }
  }

  @Test
  void aStackListsItsOwnEventsWhateverTheFilter() {
    OracleFacts stack = busiestStack();
    for (int i = 0; i < 6 * SeededChoices.ROUNDS; i++) {
      OracleFilter filter = i % 2 == 0 ? filters.mixed(1).or(is("level", "error")) : NONE;
      String sort = EVENT_SORTS.get(i % 6);
      List<String> expected = oracle.eventIds(of(stack).and(filter), OracleTimeRange.ALL, sort);
      String[] query = {"filter", filter.text(), "sort", sort, "limit", "21", "include", "total"};
      cases.check(
          () ->
              PageChecker.ofIds(world.api(), expected)
                  .assertThereAndBack(world.api().get(pathOf(stack) + "/events", query), 21, 30),
          (Object[]) query);
    }
  }

  @Test
  void anEventLinksToItsNeighboursByDateThenId() {
    // Of the stacks with two events at one moment, the smallest.
    OracleFacts stack =
        world.stacks().stream()
            .filter(this::hasATieInDate)
            .min(comparing(candidate -> oracle.matching(of(candidate), OracleTimeRange.ALL).size()))
            .orElseThrow();
    List<String> ids = oracle.eventIds(of(stack), OracleTimeRange.ALL, "date");

    for (int i = 0; i < ids.size(); i++) {
      ApiReply event = world.api().get("events/" + ids.get(i)).expect(200);
      assertThat(event.text("id")).isEqualTo(ids.get(i));
      assertThat(linkedId(event, "previous").orElse(null))
          .isEqualTo(i == 0 ? null : ids.get(i - 1));
      assertThat(linkedId(event, "next").orElse(null))
          .isEqualTo(i == ids.size() - 1 ? null : ids.get(i + 1));
      assertThat(linkedId(event, "parent")).contains(stack.id());
    }
  }

  @Test
  void theEventsOfADeletedStackAreGoneFromEveryRoute() {
    OracleFacts event = dice.pick(world.history().deletedEvents());

    world.api().get("events/" + event.id()).problem(404, "not_found");
    world.api().get(pathOf(event.stack())).problem(404, "not_found");
    world.api().get(pathOf(event.stack()) + "/events").problem(404, "not_found");
    for (String route : List.of("events", "stack-rollups", "stacks")) {
      ApiReply answer =
          world.get(route, "filter", "stack:" + event.stack().id(), "include", "total");
      assertThat(answer.rows()).isEmpty();
      assertThat(answer.header("X-Result-Count")).contains("0");
    }
  }

  private void checkPages(OracleFilter filter, OracleTimeRange time, String sort) {
    PageChecker<String> paging =
        PageChecker.ofIds(world.api(), oracle.eventIds(filter, time, sort));
    checkPages("events", filter, time, sort, paging, 3);
  }

  private OracleFacts busiestStack() {
    return world.stacks().stream()
        .max(comparing(stack -> oracle.matching(of(stack), OracleTimeRange.ALL).size()))
        .orElseThrow();
  }

  private boolean hasATieInDate(OracleFacts stack) {
    List<OracleFacts> events = oracle.matching(of(stack), OracleTimeRange.ALL);
    return events.stream().map(event -> event.instant("date")).distinct().count() < events.size();
  }

  private static OracleFilter of(OracleFacts stack) {
    return OracleFilter.term("stack:" + stack.id(), event -> event.stack().equals(stack));
  }

  private static String pathOf(OracleFacts stack) {
    return "stacks/" + stack.id();
  }

  private static Optional<String> linkedId(ApiReply event, String relation) {
    return event.link(relation).map(url -> url.substring(url.lastIndexOf('/') + 1));
  }
}
