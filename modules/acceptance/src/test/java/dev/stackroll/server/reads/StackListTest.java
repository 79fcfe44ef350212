package dev.stackroll.server.reads;

import static dev.stackroll.server.reads.Cases.assertSameRows;
import static dev.stackroll.server.reads.Condition.NONE;
import static dev.stackroll.server.reads.Oracle.STACK_SORTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stores")
class StackListTest extends AgainstOracle {
  @Test
  void byDefaultTheStacksSeenLastComeFirst() {
    assertThat(world.get("stacks").column("id"))
        .isEqualTo(oracle.stackIds(NONE, "-last_occurrence").subList(0, 10));
  }

  @Test
  void everySortPagesToTheEndAndBack() {
    for (String sort : STACK_SORTS) {
      Paging<String> paging = Paging.ofIds(world.api(), oracle.stackIds(NONE, sort));
      checkPages("stacks", NONE, Span.ALL, sort, paging, 3);
    }
  }

  @Test
  void everyStackSumsUpItsEventsAndItsTriage() {
    Map<String, JsonNode> rows =
        world.get("stacks", "limit", "1000").rows().stream()
            .collect(Collectors.toMap(row -> row.required("id").asText(), row -> row));

    assertSameRows(
        "The list",
        world.stacks().stream().map(stack -> described(rows.get(stack.id()))).toList(),
        world.stacks().stream().map(StackListTest::described).toList());
  }

  @Test
  void everyFieldMatches() {
    Filters ofStacks = Filters.ofStoredStacks(world, dice);
    for (int round = 0; round < 2 * Dice.ROUNDS; round++) {
      Field.OF_STORED_STACKS.forEach(field -> check(dice.pick(ofStacks.eachForm(field))));
      Field.DEFAULT_OF_STORED_STACKS.forEach(f -> check(dice.pick(ofStacks.withNoField(f))));
    }
  }

  @Test
  void generatedFiltersMatch() {
    Filters ofStacks = Filters.ofStoredStacks(world, dice);
    for (int i = 0; i < 20 * Dice.ROUNDS; i++) {
      check(ofStacks.tree(1 + dice.below(3), List.of(Field.OF_STORED_STACKS)));
    }
  }

  @Test
  void timeIsOfTheLastOccurrenceUnlessItSaysFirst() {
    for (int i = 0; i < 12 * Dice.ROUNDS; i++) {
      Span span = Span.random(world.events(), dice);
      String prefix = List.of("", "first|", "last|").get(i % 3);
      String field = prefix.equals("first|") ? "first_occurrence" : "last_occurrence";
      check(
          Condition.term("", stack -> span.contains(stack.instant(field))),
          new Span(prefix + span.text(), span.start(), span.end()));
    }
  }

  private void check(Condition filter) {
    check(filter, Span.ALL);
  }

  private void check(Condition filter, Span time) {
    String sort = dice.pick(STACK_SORTS);
    Paging<String> paging = Paging.ofIds(world.api(), oracle.stackIds(filter, sort));
    cases.check(
        () -> paging.assertFirstPage(list("stacks", filter, time, sort, MAX_LIMIT), MAX_LIMIT),
        filter.text(),
        time.text(),
        sort);
  }

  private static List<Object> described(Facts stack) {
    return List.of(
        List.of(stack.text("type"), stack.text("title"), stack.text("status")),
        stack.number("occurrences"),
        List.of(stack.instant("first_occurrence"), stack.instant("last_occurrence")),
        Stream.of("first_release", "last_release", "version_fixed")
            .map(field -> String.join("", stack.texts(field)))
            .toList(),
        stack.all("critical", Boolean.class).get(0),
        stack.texts("links").stream().sorted().toList(),
        stack.texts("tag").stream().map(TextMatch::lower).sorted().toList());
  }

  private static List<Object> described(JsonNode row) {
    return List.of(
        Stream.of("type", "title", "status").map(field -> row.path(field).asText()).toList(),
        row.path("total_occurrences").asLong(),
        Stream.of("first_occurrence", "last_occurrence")
            .map(field -> Instant.parse(row.path(field).asText()))
            .toList(),
        Stream.of("first_release", "last_release", "fixed_in_version")
            .map(field -> row.path(field).asText())
            .toList(),
        row.path("occurrences_are_critical").asBoolean(),
        row.path("references").valueStream().map(JsonNode::asText).sorted().toList(),
        row.path("tags").valueStream().map(tag -> TextMatch.lower(tag.asText())).sorted().toList());
  }
}
