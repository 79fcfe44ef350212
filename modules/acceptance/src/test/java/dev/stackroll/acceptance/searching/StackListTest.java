package dev.stackroll.acceptance.searching;

import static dev.stackroll.acceptance.searching.CaseRunner.assertSameRows;
import static dev.stackroll.acceptance.searching.OracleFilter.NONE;
import static dev.stackroll.acceptance.searching.SearchOracle.STACK_SORTS;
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
      PageChecker<String> paging = PageChecker.ofIds(world.api(), oracle.stackIds(NONE, sort));
      checkPages("stacks", NONE, OracleTimeRange.ALL, sort, paging, 3);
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
    FilterGenerator ofStacks = FilterGenerator.ofStoredStacks(world, dice);
    for (int round = 0; round < 2 * SeededChoices.ROUNDS; round++) {
      DocumentedField.OF_STORED_STACKS.forEach(field -> check(dice.pick(ofStacks.eachForm(field))));
      DocumentedField.DEFAULT_OF_STORED_STACKS.forEach(
          f -> check(dice.pick(ofStacks.withNoField(f))));
    }
  }

  @Test
  void generatedFiltersMatch() {
    FilterGenerator ofStacks = FilterGenerator.ofStoredStacks(world, dice);
    for (int i = 0; i < 20 * SeededChoices.ROUNDS; i++) {
      check(ofStacks.tree(1 + dice.below(3), List.of(DocumentedField.OF_STORED_STACKS)));
    }
  }

  @Test
  void timeIsOfTheLastOccurrenceUnlessItSaysFirst() {
    for (int i = 0; i < 12 * SeededChoices.ROUNDS; i++) {
      OracleTimeRange span = OracleTimeRange.random(world.events(), dice);
      String prefix = List.of("", "first|", "last|").get(i % 3);
      String field = prefix.equals("first|") ? "first_occurrence" : "last_occurrence";
      check(
          OracleFilter.term("", stack -> span.contains(stack.instant(field))),
          new OracleTimeRange(prefix + span.text(), span.start(), span.end()));
    }
  }

  private void check(OracleFilter filter) {
    check(filter, OracleTimeRange.ALL);
  }

  private void check(OracleFilter filter, OracleTimeRange time) {
    String sort = dice.pick(STACK_SORTS);
    PageChecker<String> paging = PageChecker.ofIds(world.api(), oracle.stackIds(filter, sort));
    cases.check(
        () -> paging.assertFirstPage(list("stacks", filter, time, sort, MAX_LIMIT), MAX_LIMIT),
        filter.text(),
        time.text(),
        sort);
  }

  private static List<Object> described(OracleFacts stack) {
    return List.of(
        List.of(stack.text("type"), stack.text("title"), stack.text("status")),
        stack.number("occurrences"),
        List.of(stack.instant("first_occurrence"), stack.instant("last_occurrence")),
        Stream.of("first_release", "last_release", "version_fixed")
            .map(field -> String.join("", stack.texts(field)))
            .toList(),
        stack.all("critical", Boolean.class).get(0),
        stack.texts("links").stream().sorted().toList(),
        stack.texts("tag").stream().map(OracleTextMatch::lower).sorted().toList());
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
        row.path("tags")
            .valueStream()
            .map(tag -> OracleTextMatch.lower(tag.asText()))
            .sorted()
            .toList());
  }
}
