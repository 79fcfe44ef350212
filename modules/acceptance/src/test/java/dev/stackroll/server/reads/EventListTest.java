package dev.stackroll.server.reads;

import static dev.stackroll.server.reads.Condition.NONE;
import static dev.stackroll.server.reads.Condition.is;
import static dev.stackroll.server.reads.Oracle.EVENT_SORTS;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.server.Answer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class EventListTest extends AgainstOracle {
  @Test
  void byDefaultTheTenLatestEventsComeFirst() {
    assertThat(world.get("events").column("id"))
        .isEqualTo(oracle.eventIds(NONE, Span.ALL, "-date").subList(0, 10));
  }

  @Test
  void everySortPagesToTheEndAndBack() {
    EVENT_SORTS.forEach(sort -> checkPages(is("level", "error"), Span.ALL, sort));
  }

  @Test
  void generatedFiltersPageToTheEndAndBack() {
    for (int i = 0; i < 6 * Dice.ROUNDS; i++) {
      checkPages(filters.mixed(2), Span.random(world.events(), dice), EVENT_SORTS.get(i % 6));
    }
  }

  @Test
  void generatedFiltersGiveTheRightFirstPageAndCount() {
    for (int i = 0; i < 36 * Dice.ROUNDS; i++) {
      Condition filter = filters.mixed(dice.below(4));
      Span time = anyTime();
      String sort = EVENT_SORTS.get(i % 6);
      Paging<String> paging = Paging.ofIds(world.api(), oracle.eventIds(filter, time, sort));
      cases.check(
          () -> paging.assertFirstPage(list("events", filter, time, sort, 40), 40),
          filter.text(),
          time.text(),
          sort);
    }
  }

  @Test
  void aStackListsItsOwnEventsWhateverTheFilter() {
    Facts stack = busiestStack();
    for (int i = 0; i < 6 * Dice.ROUNDS; i++) {
      Condition filter = i % 2 == 0 ? filters.mixed(1).or(is("level", "error")) : NONE;
      String sort = EVENT_SORTS.get(i % 6);
      List<String> expected = oracle.eventIds(of(stack).and(filter), Span.ALL, sort);
      String[] query = {"filter", filter.text(), "sort", sort, "limit", "21", "include", "total"};
      cases.check(
          () ->
              Paging.ofIds(world.api(), expected)
                  .assertThereAndBack(world.api().get(pathOf(stack) + "/events", query), 21, 30),
          (Object[]) query);
    }
  }

  @Test
  void anEventLinksToItsNeighboursByDateThenId() {
    // Of the stacks with two events at one moment, the smallest.
    Facts stack =
        world.stacks().stream()
            .filter(this::hasATieInDate)
            .min(comparing(candidate -> oracle.matching(of(candidate), Span.ALL).size()))
            .orElseThrow();
    List<String> ids = oracle.eventIds(of(stack), Span.ALL, "date");

    for (int i = 0; i < ids.size(); i++) {
      Answer event = world.api().get("events/" + ids.get(i)).expect(200);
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
    Facts event = dice.pick(world.history().deletedEvents());

    world.api().get("events/" + event.id()).problem(404, "not_found");
    world.api().get(pathOf(event.stack())).problem(404, "not_found");
    world.api().get(pathOf(event.stack()) + "/events").problem(404, "not_found");
    for (String route : List.of("events", "stack-rollups", "stacks")) {
      Answer answer = world.get(route, "filter", "stack:" + event.stack().id(), "include", "total");
      assertThat(answer.rows()).isEmpty();
      assertThat(answer.header("X-Result-Count")).contains("0");
    }
  }

  private void checkPages(Condition filter, Span time, String sort) {
    Paging<String> paging = Paging.ofIds(world.api(), oracle.eventIds(filter, time, sort));
    checkPages("events", filter, time, sort, paging, 3);
  }

  private Facts busiestStack() {
    return world.stacks().stream()
        .max(comparing(stack -> oracle.matching(of(stack), Span.ALL).size()))
        .orElseThrow();
  }

  private boolean hasATieInDate(Facts stack) {
    List<Facts> events = oracle.matching(of(stack), Span.ALL);
    return events.stream().map(event -> event.instant("date")).distinct().count() < events.size();
  }

  private static Condition of(Facts stack) {
    return Condition.term("stack:" + stack.id(), event -> event.stack().equals(stack));
  }

  private static String pathOf(Facts stack) {
    return "stacks/" + stack.id();
  }

  private static Optional<String> linkedId(Answer event, String relation) {
    return event.link(relation).map(url -> url.substring(url.lastIndexOf('/') + 1));
  }
}
